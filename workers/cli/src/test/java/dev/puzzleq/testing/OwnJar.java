package dev.puzzleq.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds jars of a user's own puzzles, for {@code PUZZLEQ_CLASSPATH}. */
public final class OwnJar {
  public static final Path EXAMPLE = Program.ROOT.resolve("examples/own-puzzle");

  private OwnJar() {}

  /** A new jar with these top-level classes, the classes inside them, and a services file. */
  public static Path of(Class<?>... puzzles) {
    try {
      Path jar = Files.createTempFile(Path.of("target"), "own-", ".jar").toAbsolutePath();
      try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
        out.putNextEntry(new ZipEntry("META-INF/services/dev.puzzleq.api.Puzzle"));
        for (Class<?> puzzle : puzzles) {
          out.write((puzzle.getName() + "\n").getBytes(UTF_8));
        }
        for (Class<?> puzzle : puzzles) {
          for (Class<?> member : puzzle.getNestMembers()) {
            String file = member.getName().replace('.', '/') + ".class";
            out.putNextEntry(new ZipEntry(file));
            try (InputStream bytes = member.getResourceAsStream("/" + file)) {
              bytes.transferTo(out);
            }
          }
        }
      }
      return jar;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Builds the example's {@code tally} and {@code gcd} as {@code own-puzzle.jar} in the folder. */
  public static Path ofTheExample(Path folder) {
    String classes = folder.resolve("classes").toString();
    Path sources = EXAMPLE.resolve("src/main/java/example");
    Path jar = folder.resolve("own-puzzle.jar");
    run(
        "javac",
        "--release=17",
        "-proc:none",
        "--class-path=" + Program.JAR,
        "-d",
        classes,
        sources.resolve("Tally.java").toString(),
        sources.resolve("Gcd.java").toString());
    run(
        "jar",
        "cf",
        jar.toString(),
        "-C",
        classes,
        ".",
        "-C",
        EXAMPLE + "/src/main/resources",
        ".");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
