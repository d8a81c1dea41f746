package whichwire;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Compiles several folders apart in one process, so that javac itself warms up only once. */
public final class Compile {
  private Compile() {}

  /** Each folder holds javac's arguments in javac.txt, a line each, and gets errors.txt if it fails. */
  public static void main(String[] folders) throws IOException {
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    for (String folder : folders) {
      StringWriter printed = new StringWriter();
      PrintWriter writer = new PrintWriter(printed);
      if (javac.run(writer, writer, Files.readAllLines(Path.of(folder, "javac.txt")).toArray(String[]::new)) != 0) {
        Files.writeString(Path.of(folder, "errors.txt"), printed.toString());
      }
    }
  }
}
