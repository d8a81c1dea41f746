package whichwire.jackson;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import whichwire.Quoted;
import whichwire.Values;

/** Teaches Jackson the spellings that it lacks: quoted integers, unsigned integers and "1.5s". */
final class Spelling {
  private Spelling() {}

  /** How a format writes a quoted integer, and one beyond a long. */
  record Integers(Write<Quoted> quoted, Write<BigInteger> big) {
    /** A binary format holds both as plain integers. */
    static Integers binary(Write<BigInteger> beyondLong) {
      return new Integers(
          (generator, quoted) -> {
            if (quoted.fitsLong()) {
              generator.writeNumber(quoted.bits());
            } else {
              beyondLong.to(generator, (BigInteger) Values.unsigned(quoted.bits()));
            }
          },
          beyondLong);
    }
  }

  interface Write<T> {
    void to(JsonGenerator generator, T value) throws IOException;
  }

  private interface Read<T> {
    T from(JsonParser parser) throws IOException;
  }

  static SimpleModule module(Integers integers) {
    return new SimpleModule()
        .addSerializer(Quoted.class, serializer(integers.quoted()))
        .addDeserializer(Quoted.class, deserializer(Spelling::readQuoted))
        .addSerializer(BigInteger.class, serializer(integers.big()))
        .addSerializer(Duration.class, serializer((generator, value) -> generator.writeString(Values.spellSeconds(value))))
        .addDeserializer(Duration.class, deserializer(parser -> Values.parseSeconds(parser.getText())));
  }

  private static Quoted readQuoted(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      return Quoted.parse(parser.getText());
    }
    if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      BigInteger big = parser.getBigIntegerValue();
      return new Quoted(big.longValue(), big.signum() < 0);
    }
    return Quoted.signed(parser.getLongValue());
  }

  private static <T> JsonSerializer<T> serializer(Write<T> write) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator generator, SerializerProvider provider) throws IOException {
        write.to(generator, value);
      }
    };
  }

  private static <T> JsonDeserializer<T> deserializer(Read<T> read) {
    return new JsonDeserializer<>() {
      @Override
      public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        return read.from(parser);
      }
    };
  }
}
