import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.accept.HeaderContentNegotiationStrategy;
import org.springframework.web.servlet.config.annotation.ContentNegotiationConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Sends a value in a binary format to a client that prefers it, and as JSON to every other. */
@Configuration
class BinaryReplies implements WebMvcConfigurer {
  private static final MediaType BINARY = MediaType.valueOf("application/x-protobuf");

  /** A client that names only the binary format gets errors and the other routes as JSON, and not a 406. */
  @Override
  public void configureContentNegotiation(ContentNegotiationConfigurer negotiation) {
    HeaderContentNegotiationStrategy header = new HeaderContentNegotiationStrategy();
    negotiation.strategies(List.of(request -> {
      List<MediaType> accept = new ArrayList<>(header.resolveMediaTypes(request));
      if (accept.removeIf(BINARY::equalsTypeAndSubtype)) {
        accept.add(MediaType.APPLICATION_JSON);
      }
      return accept;
    }));
  }

  static <T> ResponseEntity<Object> ok(HttpHeaders request, T value, Function<T, byte[]> encode) {
    ResponseEntity.BodyBuilder reply = ResponseEntity.ok().varyBy(HttpHeaders.ACCEPT);
    List<MediaType> accept = request.getAccept();
    double binary = quality(accept, BINARY);
    if (binary > 0 && binary >= quality(accept, MediaType.APPLICATION_JSON)) {
      return reply.contentType(BINARY).body(encode.apply(value));
    }
    return reply.body(value);
  }

  private static double quality(List<MediaType> accept, MediaType type) {
    return accept.stream().filter(type::equalsTypeAndSubtype).mapToDouble(MediaType::getQualityValue).max().orElse(0);
  }
}
