package dev.puzzleq.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder with as much of a checkout as the launcher looks at. */
public record Checkout(Path root) {
  /** With nothing built yet. */
  public static Checkout in(Path root) throws IOException {
    var checkout = new Checkout(root);
    Files.createDirectories(checkout.target());
    Files.createDirectories(root.resolve("contracts"));
    Files.createFile(root.resolve("pom.xml"));
    Files.copy(
        Program.ROOT.resolve("puzzleq"),
        root.resolve("puzzleq"),
        StandardCopyOption.COPY_ATTRIBUTES);
    return checkout;
  }

  public Path target() {
    return root.resolve("workers/cli/target");
  }

  /** As after a build whose class archive could not be made. */
  public Checkout built() throws IOException {
    Files.copy(Program.TESTED_JAR, target().resolve("puzzleq.jar"));
    Path archive = Files.createFile(target().resolve("puzzleq.jsa"));
    Files.setLastModifiedTime(archive, FileTime.from(Instant.now().plusSeconds(1)));
    return this;
  }

  public Program launch(Map<String, String> environment, String... arguments) {
    List<String> launcher =
        List.of(
            "env",
            "JAVA_HOME=" + System.getProperty("java.home"),
            "JAVA_OPTS=-Xmx256m -XX:TieredStopAtLevel=1",
            root.resolve("puzzleq").toString());
    return new Program(
        Stream.concat(launcher.stream(), Stream.of(arguments)).toList(), environment);
  }
}
