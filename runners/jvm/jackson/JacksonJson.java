package whichwire.jackson;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;

public final class JacksonJson extends JacksonLibrary {
  @Override
  public String format() {
    return "json";
  }

  @Override
  ObjectMapper newMapper() {
    return new JsonMapper();
  }

  @Override
  Spelling.Integers integers() {
    return new Spelling.Integers((generator, quoted) -> generator.writeString(quoted.toString()), JsonGenerator::writeNumber);
  }
}
