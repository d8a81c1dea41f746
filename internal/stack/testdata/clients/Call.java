import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;

/** Prints the reply of each URL. */
public final class Call {
  private Call() {}

  public static void main(String[] urls) throws Exception {
    HttpClient client = HttpClient.newHttpClient();
    for (String url : urls) {
      HttpRequest request = GzipReplies.ask(HttpRequest.newBuilder(URI.create(url))).build();
      System.out.println(new String(GzipReplies.body(client.send(request, BodyHandlers.ofByteArray()))));
    }
  }
}
