package whichwire.spring;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.gson.TypeAdapter;
import com.google.gson.annotations.JsonAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;

/** A member that is there and is null, in a class where Java's null means a missing one. */
@JsonAdapter(value = Null.ForGson.class, nullSafe = false)
public final class Null {
  @JsonValue
  Object json() {
    return null;
  }

  static final class ForGson extends TypeAdapter<Null> {
    @Override
    public void write(JsonWriter writer, Null value) throws IOException {
      writer.nullValue();
    }

    @Override
    public Null read(JsonReader reader) throws IOException {
      reader.nextNull();
      return new Null();
    }
  }
}
