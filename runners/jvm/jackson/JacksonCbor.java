package whichwire.jackson;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ValueNode;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.math.BigInteger;

public final class JacksonCbor extends JacksonLibrary {
  @Override
  public String format() {
    return "cbor";
  }

  @Override
  ObjectMapper newMapper() {
    ObjectMapper mapper = new CBORMapper();
    return mapper.setNodeFactory(new Nodes());
  }

  // Jackson would write every BigInteger as a tagged byte string.
  @Override
  Spelling.Integers integers() {
    return Spelling.Integers.binary((generator, big) -> ((CBORGenerator) generator).writeNumberUnsigned(big.longValue()));
  }

  /** Sends a tree's big integers through that serializer too. */
  private static final class Nodes extends JsonNodeFactory {
    private static final long serialVersionUID = 1;

    @Override
    public ValueNode numberNode(BigInteger big) {
      return pojoNode(big);
    }
  }
}
