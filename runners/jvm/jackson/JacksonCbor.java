package whichwire.jackson;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;

public final class JacksonCbor extends JacksonLibrary {
  @Override
  public String format() {
    return "cbor";
  }

  @Override
  ObjectMapper newMapper() {
    return new CBORMapper();
  }

  // Jackson would write every BigInteger as a tagged byte string.
  @Override
  Spelling.Integers integers() {
    return Spelling.Integers.binary((generator, big) -> ((CBORGenerator) generator).writeNumberUnsigned(big.longValue()));
  }
}
