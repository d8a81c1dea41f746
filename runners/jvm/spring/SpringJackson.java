package whichwire.spring;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import whichwire.Codec;
import whichwire.JsonBinding;
import whichwire.Library;
import whichwire.Quoted;
import whichwire.Values;

/** Spring Boot's default JSON path: Jackson 3, with the mapper that Boot configures. */
public record SpringJackson(JsonMapper mapper) implements Library<JsonBinding<?>> {
  @Override
  public String format() {
    return "json";
  }

  @Override
  public List<Limit> limits() {
    int depth = StreamReadConstraints.DEFAULT_MAX_DEPTH;
    return List.of(
        new Limit("depth", depth, "Jackson 3 stops at " + depth + " levels"),
        new Limit("empty-member", 0, "Jackson 3 can't read a class with a member whose name is empty"));
  }

  @Override
  public Codec<Object> open(JsonBinding<?> binding) {
    JavaType type = mapper.constructType(binding.type());
    return new Bound(mapper.readerFor(type), mapper.writerFor(type));
  }

  /** Teaches Jackson the spellings that it lacks: quoted integers and "1.5s". */
  static JacksonModule spelling() {
    SimpleModule module = new SimpleModule("whichwire");
    addText(module, Quoted.class, Quoted::parse, Quoted::toString);
    addText(module, Duration.class, Values::parseSeconds, Values::spellSeconds);
    return module;
  }

  private static <T> void addText(SimpleModule module, Class<T> type, Function<String, T> parse, Function<T, String> spell) {
    module.addSerializer(type, new ValueSerializer<T>() {
      @Override
      public void serialize(T value, JsonGenerator generator, SerializationContext context) {
        generator.writeString(spell.apply(value));
      }
    });
    module.addDeserializer(type, new ValueDeserializer<T>() {
      @Override
      public T deserialize(JsonParser parser, DeserializationContext context) {
        return parse.apply(parser.getString());
      }
    });
  }

  private record Bound(ObjectReader reader, ObjectWriter writer) implements Codec<Object> {
    @Override
    public byte[] encode(Object value) {
      return writer.writeValueAsBytes(value);
    }

    @Override
    public Object decode(byte[] bytes) {
      return reader.readValue(bytes);
    }

    @Override
    public Object peek(byte[] bytes) {
      throw new UnsupportedOperationException("a server never peeks");
    }
  }
}
