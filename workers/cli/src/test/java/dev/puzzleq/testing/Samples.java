package dev.puzzleq.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipFile;

/** Data that earlier releases wrote. Never change a sample: add another. */
public final class Samples {
  private Samples() {}

  public static Path file(String name) {
    return Path.of("src/test/resources", name);
  }

  /** Through URIs, which name a file by its bytes even if the JVM's encoding for names is ASCII. */
  public static void unpack(String name, Path directory) throws IOException {
    try (var zip = new ZipFile(file(name).toFile())) {
      for (var entry : zip.stream().toList()) {
        String uri = directory.toUri().resolve(entry.getName()).toASCIIString();
        Path file = Path.of(URI.create(uri.replaceFirst("^file:/+", "file:///")));
        Files.createDirectories(file.getParent());
        Files.copy(zip.getInputStream(entry), file);
      }
    }
  }
}
