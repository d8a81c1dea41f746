package whichwire.spring;

import java.io.IOException;
import java.io.OutputStream;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.json.JsonMapper;

/** A Spring Boot app on Tomcat, which follows "Servers" in docs/runner-protocol.md. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({Api.class, Offers.class, Problems.class})
public class App {
  private static final int BAD_INPUT_STATUS = 2;

  /** Takes the file that lists the libraries, and CONFIG. */
  public static void main(String[] args) throws IOException {
    Path table = Path.of(args[0]);
    Config config = Config.read(Path.of(args[1]));
    Data data = Data.read(config, table);

    SpringApplication application = new SpringApplication(App.class);
    application.setEnvironment(environment(config, Files.createDirectories(table.resolveSibling("tomcat"))));
    application.addInitializers(context -> {
      context.getBeanFactory().registerSingleton("config", config);
      context.getBeanFactory().registerSingleton("data", data);
      if (config.browser() != null) {
        context.getBeanFactory().registerSingleton("browsers", new Browsers(config.browser()));
      }
      if (config.etag()) {
        context.getBeanFactory().registerSingleton("etags", new ETags());
      }
    });
    try {
      ready(application.run());
    } catch (RuntimeException failure) {
      Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
      boolean cannotListen = cause instanceof BindException;
      System.err.println(cannotListen
          ? "can't listen on " + config.listen() + ": " + cause.getMessage() + "; choose another --listen"
          : cause.toString());
      System.exit(cannotListen ? BAD_INPUT_STATUS : 1);
    }
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  @Bean
  JacksonModule spelling() {
    return SpringJackson.spelling();
  }

  @Bean
  WebServerFactoryCustomizer<TomcatServletWebServerFactory> tomcat(Environment environment) {
    return factory -> {
      factory.setDocumentRoot(Path.of(environment.getRequiredProperty("server.tomcat.basedir")).toFile());
      // A record's key may hold a slash.
      factory.addConnectorCustomizers(connector -> {
        connector.setEncodedSolidusHandling("passthrough");
        connector.setEncodedReverseSolidusHandling("passthrough");
      });
    };
  }

  /** Keeps out the settings of the user's own Spring apps, in the environment and in the current folder. */
  private static StandardEnvironment environment(Config config, Path scratch) {
    int colon = config.listen().lastIndexOf(':');
    List<String> mediaTypes = config.formats().stream().flatMap(format -> format.mediaTypes().stream()).toList();
    Map<String, Object> settings = new HashMap<>(Map.of(
        "spring.config.location", "classpath:/",
        "server.address", config.listen().substring(0, colon),
        "server.port", config.listen().substring(colon + 1),
        "server.tomcat.basedir", scratch.toString(),
        "whichwire.list", config.routes().list(),
        "whichwire.get", config.routes().get(),
        "whichwire.media-types", String.join(",", mediaTypes)));
    if (config.tls() != null) {
      settings.put("server.ssl.certificate", config.tls().certificate());
      settings.put("server.ssl.certificate-private-key", config.tls().key());
    }
    StandardEnvironment environment = new StandardEnvironment();
    environment.getPropertySources().remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
    environment.getPropertySources().addFirst(new MapPropertySource("whichwire", settings));
    return environment;
  }

  private static void ready(ConfigurableApplicationContext context) {
    Environment environment = context.getEnvironment();
    Offers offers = context.getBean(Offers.class);
    System.out.println(context.getBean(JsonMapper.class).writeValueAsString(Map.of(
        "protocol", 1,
        "runtime", System.getProperty("java.vm.name") + " " + System.getProperty("java.version"),
        "http", environment.getProperty("server.address") + ":" + environment.getProperty("local.server.port"),
        "libraries", offers.described(),
        "chosen", offers.chosen(),
        "operations", List.of("list", "get", "accept"),
        "transports", List.of("http1"),
        "compressions", List.of("none", "gzip"),
        "features", List.of("tls", "payloads", "objects", "etag", "as-sent", "browser"))));
  }
}
