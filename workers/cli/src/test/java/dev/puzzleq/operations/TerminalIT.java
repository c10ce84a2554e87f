package dev.puzzleq.operations;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Grid;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tools;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Commands whose output and errors are one terminal, as under {@code docker exec -t}. */
@Tag("ci")
class TerminalIT {
  @AutoClose private final Deployment kafka = new Deployment();

  private Program.Result onTerminal(String... command) {
    String script = Tools.installed("--version", "script");
    String line =
        Program.puzzleq(kafka.arguments(command)).stream().collect(joining("' '", "'", "'"));
    return Program.run("", List.of(script, "--quiet", "--return", "--command", line, "/dev/null"));
  }

  /** An open transaction makes the export long enough for a progress bar, and earns it a note. */
  @Test
  void anExportRestores() {
    Grid castle = kafka.startWorkers().client().grid("castle");
    castle.create(5).join();
    castle.remove(2, 2).join();
    var stranger = kafka.producer(Map.of("transactional.id", kafka.topics.prefix() + ".stranger"));
    stranger.initTransactions();
    stranger.beginTransaction();
    var unused =
        stranger.send(new ProducerRecord<>(kafka.topics.state("wallgrid"), 0, new byte[1], null));
    stranger.flush();

    Program.Result export = onTerminal("grids", "--export");
    String listing = onTerminal("grids").out();
    stranger.abortTransaction();
    castle.delete().join();

    assertThat(listing).contains("castle", "a transaction is open");
    assertThat(export.status()).isZero();
    assertThat(export.out()).matches("(\\{.*}\r\n){4}");
    assertThat(kafka.run(export.out(), "submit").status()).isZero();
    assertThat(castle.count().join()).isEqualTo(1);
  }

  @Test
  void jsonComesWithoutNotes() {
    String out = onTerminal("topics", "--create", "--partitions=1", "--json").out();

    assertThat(out).hasLineCount(1);
    assertThat(Json.parse(out).has("acls")).isTrue();
  }

  @Test
  void aFailureIsStillExplained() {
    Program.Result failed = onTerminal("grids", "--export");

    assertThat(failed.status()).isEqualTo(2);
    assertThat(failed.out()).contains("does not exist");
  }
}
