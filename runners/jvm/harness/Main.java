package whichwire;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Speaks the runner protocol. The first argument is the file that lists the libraries. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    try {
      run(Installed.readAll(Path.of(args[0])), List.of(args).subList(1, args.length));
    } catch (Exception | StackOverflowError failure) {
      System.err.println(failure);
      if (failure.getCause() != null) {
        System.err.println("caused by " + failure.getCause());
      }
      System.exit(1);
    }
    // HttpClient's waiting thread would hold an ordinary exit up.
    Runtime.getRuntime().halt(0);
  }

  private static void run(List<Installed> libraries, List<String> args) throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    switch ((args.isEmpty() ? "" : args.get(0)) + "/" + args.size()) {
      case "list/1" -> list(libraries);
      case "time/6" -> {
        TimeCommand time = new TimeCommand(args.get(2), Path.of(args.get(4)), Path.of(args.get(5)));
        time.run(find(libraries, args.get(1)), args.get(3), requests);
      }
      case "fetch/3" -> {
        Installed installed = find(libraries, args.get(1));
        Library<Object> library = installed.library();
        new FetchCommand<>(library, installed.open(library, args.get(2))).run(requests);
      }
      default -> throw new IllegalArgumentException(
          "usage: list | time LIBRARY OPERATION MESSAGE INPUT OUTPUT | fetch LIBRARY MESSAGE");
    }
  }

  private static void list(List<Installed> libraries) throws IOException, ReflectiveOperationException {
    List<Object> described = new ArrayList<>();
    for (Installed library : libraries) {
      described.add(library.describe());
    }
    String runtime = System.getProperty("java.vm.name") + " " + System.getProperty("java.version");
    System.out.println(Json.write(
        Map.of("protocol", 1, "runtime", runtime, "fetch", true, "switches", true, "libraries", described)));
  }

  private static Installed find(List<Installed> libraries, String name) {
    return libraries.stream()
        .filter(library -> library.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no library is named " + name));
  }
}
