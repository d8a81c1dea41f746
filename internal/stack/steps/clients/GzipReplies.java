import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.zip.GZIPInputStream;

/** Asks for gzip, and undoes it. */
public final class GzipReplies {
  private GzipReplies() {}

  public static HttpRequest.Builder ask(HttpRequest.Builder request) {
    return request.setHeader("Accept-Encoding", "gzip");
  }

  public static byte[] body(HttpResponse<byte[]> response) throws IOException {
    String coding = response.headers().firstValue("Content-Encoding").orElse("");
    if (!"gzip".equals(coding) || response.body().length == 0) {
      return response.body();
    }
    try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(response.body()))) {
      return plain.readAllBytes();
    }
  }
}
