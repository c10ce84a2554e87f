package dev.puzzleq.testing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A login module that puzzleq.jar does not have, as a managed cluster's own would be. */
public final class OwnLoginModule extends PlainLoginModule {
  /** Writes a jar that holds only this class. */
  public static Path jarIn(Path folder) throws IOException {
    Path file = Files.createDirectories(folder).resolve("login.jar");
    String name = OwnLoginModule.class.getName().replace('.', '/') + ".class";
    try (var jar = new JarOutputStream(Files.newOutputStream(file));
        InputStream code = OwnLoginModule.class.getResourceAsStream("/" + name)) {
      jar.putNextEntry(new JarEntry(name));
      code.transferTo(jar);
    }
    return file;
  }

  /** The value of {@code sasl.jaas.config}. */
  public static String jaas(String user, String password) {
    return "%s required username=\"%s\" password=\"%s\";"
        .formatted(OwnLoginModule.class.getName(), user, password);
  }
}
