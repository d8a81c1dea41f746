package whichwire.spring;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.ShallowEtagHeaderFilter;

/** Gives each reply to a GET an ETag, and answers 304 to a client that has that reply. */
@Component
class ETags extends ShallowEtagHeaderFilter {
  ETags() {
    // Tomcat doesn't compress a reply with a strong ETag.
    setWriteWeakETag(true);
  }

  /** Spring's filter drops every flush, which would hold an event stream back. */
  @Override
  protected void doFilterInternal(HttpServletRequest request, HttpServletResponse wire, FilterChain chain)
      throws ServletException, IOException {
    super.doFilterInternal(request, wire, (sameRequest, held) ->
        chain.doFilter(request, new HttpServletResponseWrapper((HttpServletResponse) held) {
          @Override
          public void flushBuffer() throws IOException {
            if (request.isAsyncStarted()) {
              wire.flushBuffer();
            }
          }
        }));
  }

  @Override
  protected boolean isEligibleForEtag(HttpServletRequest request, HttpServletResponse response, int status, InputStream body) {
    boolean eligible = super.isEligibleForEtag(request, response, status, body);
    if (eligible && !response.containsHeader("Cache-Control")) {
      response.setHeader("Cache-Control", "private, no-cache");
    }
    return eligible;
  }
}
