package whichwire.spring;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.filter.CorsFilter;

/** Sends the host's page, and lets the pages of some origins call the server. */
final class Browsers extends CorsFilter {
  private final Path page;

  Browsers(Config.Browser browser) {
    super(request -> policy(request.getHeader("Origin"), browser.origins()));
    page = Path.of(browser.page());
  }

  private static CorsConfiguration policy(String origin, String allowed) {
    if (origin == null || !origin.matches(allowed)) {
      return null;
    }
    CorsConfiguration policy = new CorsConfiguration();
    policy.setAllowedOrigins(List.of(origin));
    policy.setAllowedMethods(List.of("*"));
    policy.setAllowedHeaders(List.of("*"));
    policy.setExposedHeaders(List.of("Server-Timing"));
    policy.setAllowCredentials(true);
    return policy;
  }

  @Override
  protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (request.getRequestURI().equals("/whichwire")) {
      response.setContentType("text/html");
      Files.copy(page, response.getOutputStream());
    } else {
      super.doFilterInternal(request, response, chain);
    }
  }
}
