package whichwire.jackson;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.msgpack.jackson.dataformat.MessagePackMapper;

public final class JacksonMessagePack extends JacksonLibrary {
  @Override
  public String format() {
    return "msgpack";
  }

  @Override
  ObjectMapper newMapper() {
    ObjectMapper mapper = new MessagePackMapper();
    return mapper;
  }

  @Override
  Spelling.Integers integers() {
    return Spelling.Integers.binary(JsonGenerator::writeNumber);
  }
}
