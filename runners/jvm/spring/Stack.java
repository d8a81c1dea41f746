package whichwire.spring;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.json.JsonMapper;
import whichwire.Catalog;
import whichwire.Library;

/**
 * A library, and the names of the classes that put it to work.
 *
 * @param mappings is empty for a library that takes the plain classes as they are
 */
record Stack(String name, String version, String adapter, String bindings, String mappings) {
  /** Reads lines of tab-separated components. The first library of a format is its default. */
  static List<Stack> readAll(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.split("\t", -1))
        .map(cells -> new Stack(cells[0], cells[1], cells[2], cells[3], cells[4]))
        .toList();
  }

  @SuppressWarnings("unchecked")
  Library<Object> library(JsonMapper mapper) {
    Object library = adapter.equals(SpringJackson.class.getName()) ? new SpringJackson(mapper) : create(adapter);
    return (Library<Object>) library;
  }

  Catalog<Object> catalog() {
    return create(bindings);
  }

  @SuppressWarnings("unchecked")
  static <T> T create(String className) {
    return (T) BeanUtils.instantiateClass(ClassUtils.resolveClassName(className, null));
  }
}
