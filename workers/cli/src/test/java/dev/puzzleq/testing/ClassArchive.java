package dev.puzzleq.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The jar's classes, parsed and verified once for all child processes. The tests start hundreds of
 * JVMs, and loading classes is much of the work of each.
 */
public final class ClassArchive {
  private static final Path FILE = Program.JAR.resolveSibling("tests.jsa");

  /** For a JVM whose class path starts with {@link Program#JAR}. */
  public static final String OPTION = "-XX:SharedArchiveFile=" + upToDate();

  private ClassArchive() {}

  private static Path upToDate() {
    try (var lock = FileChannel.open(Path.of(FILE + ".lock"), CREATE, WRITE)) {
      lock.lock(); // against the other fork, until the channel closes
      if (FILE.toFile().lastModified() < Program.JAR.toFile().lastModified()) {
        Files.deleteIfExists(FILE);
        write();
      }
      return FILE;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** {@code dev} loads the classes of a broker, a worker, a gateway and Kafka's clients. */
  private static void write() {
    List<String> command =
        List.of(
            Program.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:ArchiveClassesAtExit=" + FILE,
            "-jar",
            Program.JAR.toString(),
            "dev",
            "--port=0",
            "--http-port=0",
            "--gateway-port=0");
    try (var dev = new Program(command, Map.of())) {
      dev.awaitLog("ready for jobs");
      dev.signal("TERM");
      dev.finish();
    }
  }
}
