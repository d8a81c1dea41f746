package whichwire.moshi;

import com.squareup.moshi.JsonQualifier;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Leaves one field out when it is null. Moshi's own switch covers every field and map value at once. */
@JsonQualifier
@Retention(RetentionPolicy.RUNTIME)
public @interface OmitNull {}
