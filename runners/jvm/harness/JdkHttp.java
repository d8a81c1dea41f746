package whichwire;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** The JDK's own client. */
final class JdkHttp implements Http {
  static {
    System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
  }

  private final HttpClient client;

  JdkHttp(Tls tls) {
    // Left to itself, the client would ask a plain HTTP server to upgrade to HTTP/2.
    client = HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY)
        .sslContext(tls.context())
        .build();
  }

  @Override
  public Call prepare(String url, Map<String, String> headers, byte[] body) {
    HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(url));
    headers.forEach(builder::header);
    if (body != null) {
      builder.POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }
    HttpRequest request = builder.build();
    return () -> {
      HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
      return new Response(
          response.statusCode(), name -> String.join(", ", response.headers().allValues(name)), response.body(), Map.of());
    };
  }

  /** Before Java 21 a client can't be closed. Its connection then idles until the client is collected. */
  @Override
  public void close() throws Exception {
    Object closing = client;
    if (closing instanceof AutoCloseable closeable) {
      closeable.close();
    }
  }
}
