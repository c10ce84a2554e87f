package dev.puzzleq.cli.common;

import static java.nio.charset.CodingErrorAction.REPORT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.solvers.internal.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.config.ConfigData;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;

/** Reads the file of {@code --command-config}, with each {@code ${env:NAME}} filled in. */
final class ClientProperties {
  private ClientProperties() {}

  static Map<String, String> load(Path file) {
    var loaded = new Properties();
    try (InputStream bytes = Files.newInputStream(file);
        var environment = new RequiredVariables(file)) {
      loaded.load(new InputStreamReader(TextFiles.utf8(bytes, REPORT), UTF_8.newDecoder()));
      environment.configure(Map.of());
      return new ConfigTransformer(Map.of("env", environment))
          .transform(
              loaded.stringPropertyNames().stream()
                  .collect(toMap(name -> name, loaded::getProperty)))
          .data();
    } catch (CharacterCodingException e) {
      throw new Exit(Exit.USAGE, file + " is not UTF-8", e);
    } catch (IOException e) {
      throw Exit.cannot("read", file, e);
    }
  }

  /** Kafka leaves an unset variable as it was written, which would then be sent as a password. */
  private static final class RequiredVariables extends EnvVarConfigProvider {
    private final Path file;

    RequiredVariables(Path file) {
      this.file = file;
    }

    @Override
    public ConfigData get(String path, Set<String> names) {
      for (String name : names) {
        String variable = path.isEmpty() ? name : path + ":" + name;
        if (System.getenv(variable) == null) {
          throw new Exit(
              Exit.USAGE,
              file + " needs the environment variable " + variable + ", which is not set");
        }
      }
      return super.get(path, names);
    }
  }
}
