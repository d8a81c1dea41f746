package whichwire.jackson;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;

public final class JacksonJson extends JacksonLibrary {
  @Override
  public String format() {
    return "json";
  }

  @Override
  ObjectMapper newMapper() {
    JsonMapper mapper = JsonMapper.builder()
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
        .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
        .build();
    return mapper;
  }

  @Override
  Spelling.Integers integers() {
    return new Spelling.Integers((generator, quoted) -> generator.writeString(quoted.toString()), JsonGenerator::writeNumber);
  }
}
