package whichwire.okhttp;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.EventListener;
import okhttp3.Handshake;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import whichwire.Http;

/** The client of Android apps. */
public final class OkHttp implements Http {
  private final Map<String, Long> timings = new HashMap<>();
  private final OkHttpClient client;

  public OkHttp(Tls tls) {
    // The host keeps the time-out.
    client = new OkHttpClient.Builder()
        .protocols(List.of(Protocol.HTTP_1_1))
        .proxy(Proxy.NO_PROXY)
        .followRedirects(false)
        .sslSocketFactory(tls.context().getSocketFactory(), tls.trust())
        .connectTimeout(Duration.ZERO)
        .readTimeout(Duration.ZERO)
        .writeTimeout(Duration.ZERO)
        .eventListener(new Stopwatch())
        .build();
  }

  @Override
  public Call prepare(String url, Map<String, String> headers, byte[] body) {
    // With no Accept-Encoding, OkHttp would ask for gzip and undo it unseen.
    Request.Builder builder = new Request.Builder().url(url).header("Accept-Encoding", "identity");
    headers.forEach(builder::header);
    if (body != null) {
      builder.post(RequestBody.create(body));
    }
    Request request = builder.build();
    timings.clear();
    return () -> {
      try (okhttp3.Response response = client.newCall(request).execute()) {
        return new Response(response.code(), name -> String.join(", ", response.headers(name)), response.body().bytes(), timings);
      }
    };
  }

  @Override
  public void close() {
    client.connectionPool().evictAll();
  }

  private final class Stopwatch extends EventListener {
    private long start;

    @Override
    public void connectStart(okhttp3.Call call, InetSocketAddress address, Proxy proxy) {
      start = System.nanoTime();
    }

    @Override
    public void secureConnectStart(okhttp3.Call call) {
      timings.put("connect_ns", System.nanoTime() - start);
      start = System.nanoTime();
    }

    @Override
    public void secureConnectEnd(okhttp3.Call call, Handshake handshake) {
      timings.put("tls_ns", System.nanoTime() - start);
    }

    @Override
    public void connectEnd(okhttp3.Call call, InetSocketAddress address, Proxy proxy, Protocol protocol) {
      timings.putIfAbsent("connect_ns", System.nanoTime() - start);
    }
  }
}
