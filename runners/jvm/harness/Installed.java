package whichwire;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A library that was built. Each has its own class loader, since protobuf-java's classes clash with javalite's. */
record Installed(String name, String version, String adapter, List<String> classPath) {
  private static final int CLASS_PATH_COLUMN = 3;

  /** Reads lines of tab-separated name, version, adapter class and class path entries. */
  static List<Installed> readAll(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> List.of(line.split("\t")))
        .map(cells -> new Installed(cells.get(0), cells.get(1), cells.get(2), cells.subList(CLASS_PATH_COLUMN, cells.size())))
        .toList();
  }

  /** The library's entry in the answer to list. */
  Map<String, Object> describe() throws IOException, ReflectiveOperationException {
    Library<Object> library = library();
    return library.describe(name, version, catalog(library));
  }

  Library<Object> library() throws IOException, ReflectiveOperationException {
    return create(loader(), adapter);
  }

  Codec<?> open(Library<Object> library, String message) throws ReflectiveOperationException {
    Object binding = catalog(library).find(message);
    if (binding == null) {
      throw new IllegalArgumentException(name + " has no message named " + message);
    }
    return library.open(binding);
  }

  private static Catalog<Object> catalog(Library<Object> library) throws ReflectiveOperationException {
    return create(library.getClass().getClassLoader(), "generated.Bindings");
  }

  private ClassLoader loader() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new));
  }

  @SuppressWarnings("unchecked")
  private static <T> T create(ClassLoader loader, String className) throws ReflectiveOperationException {
    return (T) loader.loadClass(className).getConstructor().newInstance();
  }
}
