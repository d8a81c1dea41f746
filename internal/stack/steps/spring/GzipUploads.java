import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.util.zip.GZIPInputStream;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpStatus;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/** Undoes gzip before a request's body is read into its parameter. */
@ControllerAdvice
class GzipUploads extends RequestBodyAdviceAdapter {
  private static final int MAX_BYTES = 10 * 1024 * 1024;

  @Override
  public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
    return true;
  }

  @Override
  public HttpInputMessage beforeBodyRead(
      HttpInputMessage sent, MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
    if (!"gzip".equalsIgnoreCase(sent.getHeaders().getFirst("Content-Encoding"))) {
      return sent;
    }
    byte[] body;
    try (InputStream inflated = new GZIPInputStream(sent.getBody(), 8192)) {
      body = inflated.readNBytes(MAX_BYTES + 1);
    } catch (IOException damaged) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "the body isn't valid gzip", damaged);
    }
    if (body.length > MAX_BYTES) {
      throw new ResponseStatusException(HttpStatus.valueOf(413));
    }
    HttpHeaders headers = new HttpHeaders();
    headers.setContentType(sent.getHeaders().getContentType());
    return new Plain(new ByteArrayInputStream(body), headers);
  }

  private record Plain(InputStream getBody, HttpHeaders getHeaders) implements HttpInputMessage {}
}
