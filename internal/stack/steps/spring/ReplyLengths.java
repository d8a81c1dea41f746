import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Ignores Spring's flush of a JSON reply, so that Tomcat learns the length of one that fits its buffer. */
@Component
@Order(0)
class ReplyLengths extends OncePerRequestFilter {
  @Override
  protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    chain.doFilter(request, new Unflushed(response));
  }

  private static final class Unflushed extends HttpServletResponseWrapper {
    Unflushed(HttpServletResponse response) {
      super(response);
    }

    private boolean isJson() {
      return getContentType() != null && getContentType().split(";")[0].equals("application/json");
    }

    @Override
    public void flushBuffer() throws IOException {
      if (!isJson()) {
        super.flushBuffer();
      }
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
      return isJson() ? new Body(super.getOutputStream()) : super.getOutputStream();
    }
  }

  /** Passes on all but flush and close. */
  private static final class Body extends ServletOutputStream {
    private final ServletOutputStream wire;

    Body(ServletOutputStream wire) {
      this.wire = wire;
    }

    @Override
    public void write(int oneByte) throws IOException {
      wire.write(oneByte);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      wire.write(bytes, offset, length);
    }

    @Override
    public boolean isReady() {
      return wire.isReady();
    }

    @Override
    public void setWriteListener(WriteListener listener) {
      wire.setWriteListener(listener);
    }
  }
}
