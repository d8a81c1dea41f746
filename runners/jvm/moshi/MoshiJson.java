package whichwire.moshi;

import com.squareup.moshi.JsonAdapter;
import com.squareup.moshi.JsonReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import okio.Buffer;
import okio.Okio;
import whichwire.Codec;
import whichwire.Http;
import whichwire.JsonBinding;
import whichwire.Library;
import whichwire.Values;
import whichwire.okhttp.OkHttp;

public final class MoshiJson implements Library<JsonBinding<?>> {
  private static final int MAX_DEPTH = 255;

  @Override
  public String format() {
    return "json";
  }

  @Override
  public List<Limit> limits() {
    return List.of(
        new Limit("depth", MAX_DEPTH, "Moshi stops at " + MAX_DEPTH + " levels"),
        new Limit("non-finite", 0, "Moshi refuses NaN and infinities, or writes them as bare words that aren't JSON"));
  }

  @Override
  public Http connect(Http.Tls tls) {
    return new OkHttp(tls);
  }

  @Override
  public Codec<Object> open(JsonBinding<?> binding) {
    JsonReader.Options[] path = binding.peekPath().stream()
        .map(key -> key == null ? null : JsonReader.Options.of(key))
        .toArray(JsonReader.Options[]::new);
    return new Bound(Spelling.moshi().adapter(binding.type()).serializeNulls(), path);
  }

  private record Bound(JsonAdapter<Object> adapter, JsonReader.Options[] path) implements Codec<Object> {
    @Override
    public byte[] encode(Object value) throws IOException {
      Buffer buffer = new Buffer();
      adapter.toJson(buffer, value);
      return buffer.readByteArray();
    }

    @Override
    public Object decode(byte[] bytes) throws IOException {
      return adapter.fromJson(new Buffer().write(bytes));
    }

    // A stream, so that the bytes after the field are never copied.
    @Override
    public Object peek(byte[] bytes) throws IOException {
      try (JsonReader reader = JsonReader.of(Okio.buffer(Okio.source(new ByteArrayInputStream(bytes))))) {
        for (JsonReader.Options key : path) {
          if (key == null && reader.peek() == JsonReader.Token.BEGIN_ARRAY) {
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
    }

    private static boolean find(JsonReader reader, JsonReader.Options key) throws IOException {
      if (reader.peek() != JsonReader.Token.BEGIN_OBJECT) {
        return false;
      }
      reader.beginObject();
      while (reader.hasNext()) {
        if (reader.selectName(key) == 0) {
          return true;
        }
        reader.skipName();
        reader.skipValue();
      }
      return false;
    }
  }
}
