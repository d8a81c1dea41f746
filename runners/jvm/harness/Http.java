package whichwire;

import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509TrustManager;

/** An HTTP/1.1 client that keeps its connection, follows no redirect, uses no proxy and leaves a body compressed. */
public interface Http {
  /** Sets a request up, which isn't timed. It is a POST where there is a body, and a GET where that is null. */
  Call prepare(String url, Map<String, String> headers, byte[] body);

  void close() throws Exception;

  interface Call {
    /** Returns once the whole body is in memory. */
    Response send() throws IOException, InterruptedException;
  }

  /** header gives a header's values joined, or "". timings holds the protocol's keys that the client can tell. */
  record Response(int status, Function<String, String> header, byte[] body, Map<String, Long> timings) {}

  /** Whom to trust. A new context has no session to resume. */
  record Tls(SSLContext context, X509TrustManager trust) {}
}
