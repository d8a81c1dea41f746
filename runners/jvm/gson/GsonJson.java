package whichwire.gson;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import whichwire.Codec;
import whichwire.JsonBinding;
import whichwire.Library;
import whichwire.Quoted;
import whichwire.Values;

public final class GsonJson implements Library<JsonBinding<?>> {
  @Override
  public String format() {
    return "json";
  }

  @Override
  public List<Limit> limits() {
    return List.of(
        new Limit("depth", JsonBinding.MAX_DEPTH, "Gson's nesting limit is set to " + JsonBinding.MAX_DEPTH),
        new Limit("non-finite", 0, "Gson refuses NaN and infinities, or writes them as bare words that aren't JSON"));
  }

  @Override
  public Codec<Object> open(JsonBinding<?> binding) {
    GsonBuilder builder = new GsonBuilder().disableHtmlEscaping().serializeNulls();
    Gson gson = builder
        .registerTypeAdapter(Instant.class, text(Instant::parse, Instant::toString))
        .registerTypeAdapter(Duration.class, text(Values::parseSeconds, Values::spellSeconds))
        .registerTypeAdapter(Quoted.class, text(Quoted::parse, Quoted::toString))
        .registerTypeAdapter(byte[].class, text(Base64.getDecoder()::decode, Base64.getEncoder()::encodeToString))
        .create();
    return new Bound(gson, TypeToken.get(binding.type()), binding.peekPath());
  }

  private static <T> TypeAdapter<T> text(Function<String, T> parse, Function<T, String> spell) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter writer, T value) throws IOException {
        writer.value(spell.apply(value));
      }

      @Override
      public T read(JsonReader reader) throws IOException {
        return parse.apply(reader.nextString());
      }
    }.nullSafe();
  }

  private record Bound(Gson gson, TypeToken<?> type, List<String> path) implements Codec<Object> {
    @Override
    public byte[] encode(Object value) {
      return gson.toJson(value, type.getType()).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public Object decode(byte[] bytes) {
      return gson.fromJson(reader(new StringReader(new String(bytes, StandardCharsets.UTF_8))), type);
    }

    // A stream, so that the text after the field is never converted.
    @Override
    public Object peek(byte[] bytes) throws IOException {
      JsonReader reader = reader(new InputStreamReader(new ByteArrayInputStream(bytes), StandardCharsets.UTF_8));
      for (String key : path) {
        if (key == null && reader.peek() == JsonToken.BEGIN_ARRAY) {
          reader.beginArray();
        } else if (key == null || !find(reader, key)) {
          return null;
        }
      }
      return switch (reader.peek()) {
        case STRING -> reader.nextString();
        case NUMBER -> Values.parseNumber(reader.nextString());
        case BOOLEAN -> reader.nextBoolean();
        default -> null;
      };
    }

    private JsonReader reader(Reader text) {
      JsonReader reader = gson.newJsonReader(text);
      reader.setNestingLimit(JsonBinding.MAX_DEPTH);
      return reader;
    }

    private static boolean find(JsonReader reader, String key) throws IOException {
      if (reader.peek() != JsonToken.BEGIN_OBJECT) {
        return false;
      }
      reader.beginObject();
      while (reader.hasNext()) {
        if (reader.nextName().equals(key)) {
          return true;
        }
        reader.skipValue();
      }
      return false;
    }
  }
}
