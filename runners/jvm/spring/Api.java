package whichwire.spring;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The handlers. Each reply is encoded afresh. */
@RestController
class Api {
  private static final int INFLATE_BUFFER = 8192;

  private final Config config;
  private final Data data;
  private final Offers offers;
  private final Map<String, Integer> positions = new HashMap<>();

  /** Keeps the compiler from dropping what a body was read into. */
  private volatile Object accepted;

  Api(Config config, Data data, Offers offers) {
    this.config = config;
    this.data = data;
    this.offers = offers;
    for (int i = 0; i < config.keys().size(); i++) {
      positions.putIfAbsent(config.keys().get(i), i);
    }
  }

  @GetMapping("/healthz")
  ResponseEntity<Void> health() {
    return ResponseEntity.ok().build();
  }

  @GetMapping("${whichwire.list}")
  ResponseEntity<?> list(HttpServletRequest request) throws IOException {
    Config.Paging paging = config.paging();
    int count = config.keys().size();
    int start = (int) Math.min(parameter(request, paging.start(), 0), count);
    long limit = parameter(request, paging.limit(), paging.defaultLimit() == 0 ? count : paging.defaultLimit());
    return reply(request, store -> store.page(start, start + (int) Math.min(limit, count - start)), null);
  }

  @GetMapping("${whichwire.get}")
  ResponseEntity<?> get(@PathVariable("id") String key, HttpServletRequest request) throws IOException {
    Integer position = positions.get(key);
    if (position == null) {
      throw new ResponseStatusException(HttpStatus.NOT_FOUND, "no record has this key");
    }
    return reply(request, store -> store.record(position), null);
  }

  @GetMapping("/whichwire/payloads/{payload}/{sample}")
  ResponseEntity<?> sample(
      @PathVariable("payload") String payload, @PathVariable("sample") String sample, HttpServletRequest request)
      throws IOException {
    int payloadIndex = index(payload, data.payloads());
    int sampleIndex = index(sample, data.payloads().get(payloadIndex).samples());
    byte[] sent = data.payloads().get(payloadIndex).samples().get(sampleIndex).sent();
    return reply(request, store -> store.sample(payloadIndex, sampleIndex), sent);
  }

  @PostMapping("/whichwire/payloads/{payload}")
  ResponseEntity<Void> accept(@PathVariable("payload") String payload, HttpServletRequest request) {
    String message = data.payloads().get(index(payload, data.payloads())).message();
    Serializer serializer = offers.forBody(request.getContentType()).store().serializer(message);
    byte[] body = readBody(request);
    long start = System.nanoTime();
    try {
      accepted = serializer.decode(body);
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      // FlatBuffers has no verifier, so a damaged length or offset ends in one of those errors.
      throw undecodable(failure);
    }
    return ResponseEntity.noContent().header("Server-Timing", timing("decode", start)).build();
  }

  /** Where sent isn't null, it takes the place of the JSON that was encoded. */
  private ResponseEntity<?> reply(HttpServletRequest request, Function<Store, Store.Reply> find, byte[] sent) throws IOException {
    Offers.Offer offer = offers.forReply(request.getHeaders(HttpHeaders.ACCEPT));
    Store.Reply reply = find.apply(offer.store());
    ResponseEntity.BodyBuilder ok = ResponseEntity.ok().contentType(offer.mediaType()).varyBy("Accept", "Accept-Encoding");
    if (config.stream() && sent == null && !offer.alias() && offer.store().springWrites(reply)) {
      return ok.body(reply.held());
    }
    // Whole, since the headers hold its length and this time.
    long start = System.nanoTime();
    byte[] body = reply.encode();
    return ok.header("Server-Timing", timing("encode", start)).body(sent != null && offer.store().isJson() ? sent : body);
  }

  /** Neither Spring nor Tomcat undoes a request's compression. */
  private byte[] readBody(HttpServletRequest request) {
    String coding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (coding != null && !"gzip".equalsIgnoreCase(coding) && !"identity".equalsIgnoreCase(coding)) {
      throw new ResponseStatusException(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "the Content-Encoding must be gzip");
    }
    int most = (int) Math.min(config.limits().bodyBytes(), Integer.MAX_VALUE);
    boolean zipped = "gzip".equalsIgnoreCase(request.getHeader("Content-Encoding"));
    try (InputStream sent = zipped ? new GZIPInputStream(request.getInputStream(), INFLATE_BUFFER) : request.getInputStream()) {
      byte[] body = sent.readNBytes(most);
      if (sent.read() >= 0) {
        throw new ResponseStatusException(HttpStatus.CONTENT_TOO_LARGE, "the body is over " + most + " bytes");
      }
      return body;
    } catch (IOException failure) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "the body is cut off, or its compression is damaged");
    }
  }

  /** Names only the kind of failure, since a library's message may quote the body. */
  private static ResponseStatusException undecodable(Throwable failure) {
    String detail = "the body doesn't decode (" + failure.getClass().getSimpleName() + ")";
    return new ResponseStatusException(HttpStatus.BAD_REQUEST, detail);
  }

  private static String timing(String name, long start) {
    return String.format(Locale.ROOT, "%s;dur=%.3f", name, (System.nanoTime() - start) / 1e6);
  }

  private static long parameter(HttpServletRequest request, String name, long missing) {
    String text = request.getParameter(name);
    long number = text == null ? missing : decimal(text);
    if (number < 0) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, name + " must be a whole number of 0 or more");
    }
    return number;
  }

  private static int index(String text, List<?> items) {
    long number = decimal(text);
    if (number < 0 || number >= items.size()) {
      throw new ResponseStatusException(HttpStatus.NOT_FOUND, "there is no such payload or sample");
    }
    return (int) number;
  }

  /** Is negative for anything but a decimal integer of 0 or more. */
  private static long decimal(String text) {
    try {
      return text.chars().allMatch(c -> '0' <= c && c <= '9') ? Long.parseLong(text) : -1;
    } catch (NumberFormatException emptyOrHuge) {
      return -1;
    }
  }
}
