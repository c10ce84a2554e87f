package dev.puzzleq.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.puzzleq.api.StatelessPuzzle;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.contracts.Dice;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.metrics.JmxReporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The class path has kafka-clients 3.9 and no broker, as under Spring Boot 3.5. */
class EmbeddedPuzzleqIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** A class that only the application has. Kafka loads it as it would a login module. */
  public static final class OwnReporter extends JmxReporter {}

  /** No services file lists it. */
  public static final class Shout implements StatelessPuzzle<Shout.Text, Shout.Text> {
    public record Text(String text) {}

    @Override
    public String name() {
      return "shout";
    }

    @Override
    public Text handle(Text request) {
      return new Text(request.text() + "!");
    }
  }

  @Test
  void itRunsOnItsOwnBrokerAndOnAGivenOneAndClosesCleanly() throws Exception {
    try (var own = EmbeddedPuzzleq.start(Shout.class);
        var guest =
            EmbeddedPuzzleq.start(
                own.bootstrapServers(),
                "guest",
                Map.of("metric.reporters", OwnReporter.class.getName()))) {
      assertThat(own.client().send(new Dice("3X-Y")).join()).isEqualTo(new Dice.Position(3, -1, 5));
      guest.client().grid("flat").create(5).join();

      assertThat(guest.client().grid("flat").remove(2, 2).join()).isEqualTo(1);
      assertThatThrownBy(own.client().grid("flat").count()::join)
          .hasCauseInstanceOf(JobFailedException.NotFound.class);
      var shout = own.client().puzzle("shout", Shout.Text.class, Shout.Text.class);
      assertThat(shout.send(new Shout.Text("hi")).join()).isEqualTo(new Shout.Text("hi!"));
      var count =
          HttpRequest.newBuilder(URI.create(guest.gatewayUrl() + "/v1/wallgrid/flat"))
              .POST(HttpRequest.BodyPublishers.ofString("{\"op\":\"count\"}"));
      assertThat(HttpClient.newHttpClient().send(count.build(), BodyHandlers.ofString()).body())
          .contains("\"rooms\":1");
      assertThat(guest.gatewayUrl()).isEqualTo(guest.gatewayUrl()).startsWith("http://127.0.0.1:");
      assertThat(ProcessHandle.current().children()).hasSize(2);
    }
    assertThat(ProcessHandle.current().children()).isEmpty();
    await().atMost(PATIENCE).until(() -> threads().noneMatch(name -> name.startsWith("puzzleq-")));
  }

  private static Stream<String> threads() {
    return Thread.getAllStackTraces().keySet().stream().map(Thread::getName);
  }

  @Test
  void workersThatCannotRunSayWhyAndLeaveNoProcess() {
    Map<String, String> wrong =
        Map.of("security.protocol", "SSL", "ssl.truststore.location", "no-such-store");

    assertThatThrownBy(() -> EmbeddedPuzzleq.start("127.0.0.1:1", "p", wrong))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("no-such-store");
    assertThatThrownBy(() -> EmbeddedPuzzleq.start(OwnReporter.class))
        .hasMessageContaining(OwnReporter.class.getName());
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  /** Starts the fixture, never closes it, and returns when its input ends. */
  static final class Forgetful {
    public static void main(String[] args) throws IOException {
      System.out.println(EmbeddedPuzzleq.start().client().send(new Dice("3X-Y")).join().dots());
      System.out.println(System.in.read());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneThatIsNeverClosedLeavesNoProcessAndNoFolder(boolean killed, @TempDir Path temporary)
      throws IOException {
    Process application =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-Duser.language=tr",
                "-cp",
                System.getProperty("java.class.path"),
                Forgetful.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(application.inputReader(UTF_8).readLine()).isEqualTo("5");
      List<ProcessHandle> started = application.descendants().toList();
      assertThat(started).isNotEmpty();
      assertThat(temporary).isDirectoryContaining("glob:**/puzzleq-*");

      if (killed) {
        application.destroyForcibly();
      } else {
        application.getOutputStream().close();
      }

      await().atMost(PATIENCE).until(() -> !application.isAlive());
      // An orphan that has ended has no command, though it seems alive until init collects it.
      await()
          .atMost(PATIENCE)
          .until(() -> started.stream().allMatch(it -> it.info().command().isEmpty()));
      assertThat(temporary).isDirectoryNotContaining("glob:**/puzzleq-*");
    } finally {
      application.destroyForcibly();
    }
  }
}
