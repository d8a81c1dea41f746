package whichwire.moshi;

import com.squareup.moshi.JsonAdapter;
import com.squareup.moshi.JsonReader;
import com.squareup.moshi.JsonWriter;
import com.squareup.moshi.Moshi;
import com.squareup.moshi.Types;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import whichwire.Quoted;
import whichwire.Values;

/** Teaches Moshi the types that it lacks, and to keep an untyped integer whole. */
final class Spelling implements JsonAdapter.Factory {
  /** An untyped null that was there, as against a missing member. */
  private static final Object NULL = new Object();

  private interface Read<T> {
    T from(JsonReader reader) throws IOException;
  }

  private interface Write<T> {
    void to(JsonWriter writer, T value) throws IOException;
  }

  static Moshi moshi() {
    JsonAdapter<Number> bigIntegers = adapter(reader -> new BigInteger(reader.nextString()), JsonWriter::value);
    return new Moshi.Builder()
        .add(new Spelling())
        .add(Instant.class, text(Instant::parse, Instant::toString))
        .add(Duration.class, text(Values::parseSeconds, Values::spellSeconds))
        .add(Quoted.class, text(Quoted::parse, Quoted::toString))
        .add(byte[].class, text(Base64.getDecoder()::decode, Base64.getEncoder()::encodeToString))
        .add(BigInteger.class, bigIntegers.nullSafe())
        .build();
  }

  @Override
  public JsonAdapter<?> create(Type type, Set<? extends Annotation> annotations, Moshi moshi) {
    Set<? extends Annotation> others = Types.nextAnnotations(annotations, OmitNull.class);
    if (others != null) {
      JsonAdapter<Object> usual = moshi.adapter(type, others);
      return adapter(usual::fromJson, (writer, value) -> {
        writer.setSerializeNulls(value != null);
        usual.toJson(writer, value);
        writer.setSerializeNulls(true);
      });
    }
    if (type != Object.class) {
      return null;
    }
    // Moshi would make every untyped number a double.
    JsonAdapter<Object> usual = moshi.nextAdapter(this, type, annotations);
    return Spelling.<Object>adapter(
        reader -> reader.peek() == JsonReader.Token.NUMBER
            ? Values.parseNumber(reader.nextString())
            : Objects.requireNonNullElse(usual.fromJson(reader), NULL),
        (writer, value) -> usual.toJson(writer, value == NULL ? null : value));
  }

  private static <T> JsonAdapter<T> text(Function<String, T> parse, Function<T, String> spell) {
    return Spelling.<T>adapter(reader -> parse.apply(reader.nextString()), (writer, value) -> writer.value(spell.apply(value)))
        .nullSafe();
  }

  private static <T> JsonAdapter<T> adapter(Read<T> read, Write<T> write) {
    return new JsonAdapter<>() {
      @Override
      public T fromJson(JsonReader reader) throws IOException {
        return read.from(reader);
      }

      @Override
      public void toJson(JsonWriter writer, T value) throws IOException {
        write.to(writer, value);
      }
    };
  }
}
