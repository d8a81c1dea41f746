package whichwire;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Requests and decodes, or encodes and uploads, on the library's HTTP client. */
final class FetchCommand<T> {
  private static final int GZIP_BUFFER = 8192;

  private final Library<?> library;
  private final Codec<T> codec;
  private final Map<String, T> uploads = new HashMap<>();
  private Http client;
  private String trusted;
  private volatile Object kept;

  FetchCommand(Library<?> library, Codec<T> codec) {
    this.library = library;
    this.codec = codec;
  }

  void run(BufferedReader requests) throws IOException {
    System.out.println("ready");
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      Map<String, Object> order = Json.readObject(line);
      Map<String, Object> reply;
      try {
        reply = fetch(order);
      } catch (UnknownCoding failure) {
        reply = Map.of("error", failure.getMessage(), "unsupported", true);
      } catch (Exception failure) {
        reply = Map.of("error", failure.toString());
      }
      System.out.println(Json.write(reply));
    }
  }

  private Map<String, Object> fetch(Map<String, Object> order) throws Exception {
    String root = text(order, "root_ca");
    if (!root.equals(trusted) || "true".equals(order.get("new_connection"))) {
      if (client != null) {
        client.close();
      }
      client = library.connect(Trust.of(root));
      trusted = root;
    }
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (order.get("headers") instanceof Map<?, ?> given) {
      given.forEach((name, value) -> headers.put((String) name, (String) value));
    }
    Map<String, Object> reply = new HashMap<>();
    byte[] upload = text(order, "upload").isEmpty() ? null : encode(order, headers.getOrDefault("Content-Encoding", ""), reply);
    Http.Call call = client.prepare(text(order, "url"), headers, upload);

    long start = System.nanoTime();
    Http.Response response = call.send();
    reply.put("request_ns", System.nanoTime() - start);

    reply.putAll(response.timings());
    reply.put("status", response.status());
    reply.put("bytes", upload == null ? response.body().length : upload.length);
    reply.put("content_type", response.header().apply("Content-Type"));
    reply.put("server_timing", response.header().apply("Server-Timing"));
    if (upload == null && response.status() == HttpURLConnection.HTTP_OK) {
      decode(response.body(), response.header().apply("Content-Encoding"), reply);
    }
    return reply;
  }

  private byte[] encode(Map<String, Object> order, String coding, Map<String, Object> reply) throws IOException {
    String file = text(order, "upload");
    // A value that remembers its size is read again, so that each request does the whole work.
    if (!uploads.containsKey(file) || codec.memoizes()) {
      uploads.put(file, codec.read(Files.readAllBytes(Path.of(file))));
    }
    T value = uploads.get(file);
    long start = System.nanoTime();
    byte[] body = codec.encode(value);
    reply.put("encode_ns", System.nanoTime() - start);
    if (isGzip(coding)) {
      int level = Integer.parseInt((String) order.getOrDefault("level", "0"));
      start = System.nanoTime();
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream sink = new LevelledGzip(packed, level)) {
        sink.write(body);
      }
      body = packed.toByteArray();
      reply.put("compress_ns", System.nanoTime() - start);
    }
    return body;
  }

  private void decode(byte[] received, String coding, Map<String, Object> reply) throws IOException {
    byte[] body = received;
    if (isGzip(coding)) {
      long start = System.nanoTime();
      try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(body), GZIP_BUFFER)) {
        body = plain.readAllBytes();
      }
      reply.put("decompress_ns", System.nanoTime() - start);
    }
    long start = System.nanoTime();
    kept = codec.decode(body);
    reply.put("decode_ns", System.nanoTime() - start);
  }

  private static boolean isGzip(String coding) throws UnknownCoding {
    return switch (coding.toLowerCase(Locale.ROOT)) {
      case "gzip" -> true;
      case "", "identity" -> false;
      default -> throw new UnknownCoding(coding);
    };
  }

  private static String text(Map<String, Object> order, String key) {
    return (String) order.getOrDefault(key, "");
  }

  /** Level 0 leaves zlib's default. */
  private static final class LevelledGzip extends GZIPOutputStream {
    LevelledGzip(OutputStream out, int level) throws IOException {
      super(out, GZIP_BUFFER);
      if (level > 0) {
        def.setLevel(level);
      }
    }
  }

  private static final class UnknownCoding extends IOException {
    private static final long serialVersionUID = 1;

    UnknownCoding(String coding) {
      super("the JDK lacks the Content-Encoding " + coding);
    }
  }
}
