package whichwire;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Requests and decodes, on the JDK's own HTTP client. */
final class FetchCommand {
  private static final int INFLATE_BUFFER = 8192;

  private final Codec<?> codec;
  private HttpClient client;
  private volatile Object kept;

  FetchCommand(Codec<?> codec) {
    this.codec = codec;
  }

  void run(BufferedReader requests) throws IOException {
    System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
    client = newClient();
    System.out.println("ready");
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      Map<String, Object> order = Json.readObject(line);
      Map<String, Object> reply;
      try {
        reply = fetch(order);
      } catch (Exception failure) {
        reply = Map.of("error", failure.toString());
      }
      System.out.println(Json.write(reply));
    }
  }

  // Left to itself, the client would ask a plain HTTP server to upgrade to HTTP/2.
  private static HttpClient newClient() {
    return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY).build();
  }

  private Map<String, Object> fetch(Map<String, Object> order) throws Exception {
    if ("true".equals(order.get("new_connection"))) {
      replaceClient();
    }
    HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create((String) order.get("url")));
    if (order.get("headers") instanceof Map<?, ?> headers) {
      headers.forEach((name, value) -> builder.header((String) name, (String) value));
    }
    HttpRequest request = builder.build();

    long start = System.nanoTime();
    HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
    long requestTime = System.nanoTime() - start;

    byte[] body = response.body();
    Map<String, Object> reply = new HashMap<>(Map.of(
        "status", response.statusCode(),
        "bytes", body.length,
        "request_ns", requestTime,
        "content_type", header(response, "Content-Type"),
        "server_timing", header(response, "Server-Timing")));
    if (response.statusCode() != HttpURLConnection.HTTP_OK) {
      return reply;
    }

    String encoding = header(response, "Content-Encoding").toLowerCase(Locale.ROOT);
    if ("gzip".equals(encoding)) {
      start = System.nanoTime();
      try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(body), INFLATE_BUFFER)) {
        body = plain.readAllBytes();
      }
      reply.put("decompress_ns", System.nanoTime() - start);
    } else if (!encoding.isEmpty() && !"identity".equals(encoding)) {
      return Map.of("error", "the JDK can't undo the Content-Encoding " + encoding, "unsupported", true);
    }

    start = System.nanoTime();
    kept = codec.decode(body);
    reply.put("decode_ns", System.nanoTime() - start);
    return reply;
  }

  /** Before Java 21 a client can't be closed. Its connection then idles until the client is collected. */
  private void replaceClient() throws Exception {
    Object old = client;
    if (old instanceof AutoCloseable closeable) {
      closeable.close();
    }
    client = newClient();
  }

  private static String header(HttpResponse<?> response, String name) {
    return String.join(", ", response.headers().allValues(name));
  }
}
