package users;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

@SpringBootApplication
@RestController
public class UsersApplication {
  private static final List<User> USERS =
      IntStream.rangeClosed(1, 60).mapToObj(id -> User.of(id, id == 1 ? "Zoë" : "User " + id * 7919)).toList();

  interface Public {}

  interface Staff {}

  /** Each of Jackson's three ways to hide a field has one here: an annotation, a mix-in and a view. */
  record User(
      @JsonView(Public.class) int id,
      @JsonView(Public.class) String name,
      @JsonView(Public.class) Instant createdAt,
      @JsonView(Public.class) UUID account,
      @JsonView(Public.class) Map<Integer, Integer> ordersByYear,
      @JsonView(Public.class) @JsonIgnore String passwordHash,
      @JsonView(Public.class) String resetHash,
      @JsonView(Staff.class) String auditHash) {
    static User of(int id, String name) {
      Instant created = Instant.parse("2026-03-01T09:30:00.123456Z").plusSeconds(id);
      return new User(id, name, created, new UUID(id, id), Map.of(2026, id), "hidden-hash", "hidden-hash", "hidden-hash");
    }
  }

  @JsonIgnoreProperties("resetHash")
  interface WithoutReset {}

  record NewUser(String name) {}

  public static void main(String[] args) {
    SpringApplication.run(UsersApplication.class, args);
  }

  @Bean
  static JsonMapperBuilderCustomizer mixIns() {
    return builder -> builder.addMixIn(User.class, WithoutReset.class);
  }

  @GetMapping("/users")
  @JsonView(Public.class)
  // replace: have each handler take
  List<User> list(@RequestHeader HttpHeaders request) {
    return USERS;
  }
  // end of replace

  @GetMapping("/users/{id}")
  @JsonView(Public.class)
  ResponseEntity<Object> get(@PathVariable("id") int id) {
    if (id < 1 || id > USERS.size()) {
      return ResponseEntity.status(HttpStatus.NOT_FOUND).body(Map.of("error", "no such user"));
    }
    return ResponseEntity.ok(USERS.get(id - 1));
  }

  @PostMapping("/users")
  @JsonView(Public.class)
  ResponseEntity<User> create(@RequestBody NewUser sent) {
    return ResponseEntity.created(URI.create("/users/61")).header("Set-Cookie", "session=new").body(User.of(61, sent.name()));
  }

  @GetMapping("/stream")
  SseEmitter stream() throws IOException {
    SseEmitter events = new SseEmitter();
    events.send("first");
    return events;
  }

  @GetMapping("/session")
  Map<String, String> session(@RequestParam("q") String q) {
    return Map.of("token", "s3cret".repeat(500), "q", q);
  }

  @GetMapping("/me")
  Map<String, String> me(@CookieValue("session") String session) {
    return Map.of("session", session);
  }

  /** What the last step of a migration has the team write. */
  static byte[] encode(List<User> users) {
    try (MessageBufferPacker packer = MessagePack.newDefaultBufferPacker()) {
      packer.packArrayHeader(users.size());
      for (User user : users) {
        packer.packMapHeader(5);
        packer.packString("id").packInt(user.id());
        packer.packString("name").packString(user.name());
        packer.packString("createdAt").packString(user.createdAt().toString());
        packer.packString("account").packString(user.account().toString());
        packer.packString("ordersByYear").packMapHeader(1).packString("2026").packInt(user.ordersByYear().get(2026));
      }
      return packer.toByteArray();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
