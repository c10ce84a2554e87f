package dev.puzzleq.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootstrapNameIT {
  /** With a hosts file of its own, the worker's JVM asks no name server. */
  @Test
  void aWorkerWaitsUntilItsBootstrapNameResolves(@TempDir Path directory) throws Exception {
    Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 localhost\n");
    try (var kafka = new Deployment()) {
      String named = kafka.address.replaceFirst(".*:", "kafka.test:");
      Program worker =
          kafka.closing(
              new Program(
                  Program.puzzleq(
                      "worker",
                      "--puzzles=dice",
                      "--bootstrap-server=" + named,
                      "--topic-prefix=" + kafka.topics.prefix()),
                  resolvingBy(hosts)));
      worker.awaitLog("waiting for Kafka at " + named + ": no host name resolves yet");

      Files.writeString(hosts, "127.0.0.1 localhost kafka.test\n");

      worker.awaitLog("ready for jobs");
      assertThat(kafka.ask("dice", null, "{'route':'X'}").has("result")).isTrue();
    }
  }

  private static Map<String, String> resolvingBy(Path hosts) throws IOException {
    Path noCache =
        Files.writeString(hosts.resolveSibling("security"), "networkaddress.cache.negative.ttl=0");
    return Map.of(
        "JAVA_TOOL_OPTIONS",
        "-Djdk.net.hosts.file=" + hosts + " -Djava.security.properties=" + noCache);
  }
}
