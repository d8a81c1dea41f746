package whichwire.jackson;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.util.List;
import whichwire.Codec;
import whichwire.JsonBinding;
import whichwire.Library;

/** Jackson's data binding, which is the same for every format. */
public abstract class JacksonLibrary implements Library<JsonBinding<?>> {
  abstract ObjectMapper newMapper();

  /** Writes the integers that the model doesn't hold as a plain long. */
  abstract Spelling.Integers integers();

  @Override
  public final List<Limit> limits() {
    return List.of(new Limit("depth", JsonBinding.MAX_DEPTH, "Jackson stops at " + JsonBinding.MAX_DEPTH + " levels"));
  }

  @Override
  public final Codec<Object> open(JsonBinding<?> binding) {
    ObjectMapper mapper = newMapper()
        .registerModules(new JavaTimeModule(), Spelling.module(integers()))
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    mapper.getFactory().setStreamReadConstraints(StreamReadConstraints.builder()
        .maxNestingDepth(JsonBinding.MAX_DEPTH)
        .maxStringLength(Integer.MAX_VALUE)
        .maxNameLength(Integer.MAX_VALUE)
        .build());
    JavaType type = mapper.constructType(binding.type());
    SerializableString[] path = binding.peekPath().stream()
        .map(key -> key == null ? null : new SerializedString(key))
        .toArray(SerializableString[]::new);
    return new Bound(mapper.readerFor(type), mapper.writerFor(type), path);
  }

  private record Bound(ObjectReader reader, ObjectWriter writer, SerializableString[] path) implements Codec<Object> {
    @Override
    public byte[] encode(Object value) throws IOException {
      return writer.writeValueAsBytes(value);
    }

    @Override
    public Object decode(byte[] bytes) throws IOException {
      return reader.readValue(bytes);
    }

    @Override
    public Object peek(byte[] bytes) throws IOException {
      try (JsonParser parser = reader.createParser(bytes)) {
        JsonToken token = parser.nextToken();
        for (SerializableString key : path) {
          boolean found = key == null ? token == JsonToken.START_ARRAY : token == JsonToken.START_OBJECT && find(parser, key);
          if (!found) {
            return null;
          }
          token = parser.nextToken();
        }
        return switch (token) {
          case VALUE_STRING -> parser.getText();
          case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
          case VALUE_TRUE, VALUE_FALSE -> token == JsonToken.VALUE_TRUE;
          default -> null;
        };
      }
    }

    private static boolean find(JsonParser parser, SerializableString key) throws IOException {
      while (!parser.nextFieldName(key)) {
        if (parser.currentToken() != JsonToken.FIELD_NAME) {
          return false;
        }
        parser.nextToken();
        parser.skipChildren();
      }
      return true;
    }
  }
}
