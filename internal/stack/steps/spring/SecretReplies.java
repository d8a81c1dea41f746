import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Keeps Tomcat from compressing the replies of some routes. */
@Component
class SecretReplies extends OncePerRequestFilter {
  private static final List<String> SECRET_PATHS = List.of("/session");

  @Override
  protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (SECRET_PATHS.stream().anyMatch(request.getServletPath()::startsWith)) {
      response.setHeader("Content-Encoding", "identity");
    }
    chain.doFilter(request, response);
  }
}
