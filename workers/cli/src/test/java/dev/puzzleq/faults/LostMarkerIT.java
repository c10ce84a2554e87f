package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import org.apache.kafka.clients.admin.TransactionState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that has skipped a commit's marker on the group's offsets alone (KAFKA-20734). */
@Tag("ci")
class LostMarkerIT {
  private static final int CONTROL_BATCH = 0x20;

  @TempDir Path directory;
  private Broker broker;
  private Rig rig;

  @BeforeEach
  void start() throws IOException {
    broker = Broker.restartable(directory).start();
    rig = new Rig(broker.address());
    rig.monitorWorkers();
  }

  @AfterEach
  void close() throws Exception {
    rig.close();
    broker.close();
  }

  @Test
  void gridsGoOnFromTheirStoredPosition() throws IOException {
    Program worker = loseTheMarkerOf("wallgrid", "{'op':'create','n':5}");

    assertThat(rig.ask("wallgrid", "k", "{'op':'remove','x':2,'y':2}").get("version").asInt())
        .isEqualTo(2);
    assertThat(rig.tail(rig.topics.responses("wallgrid")).all()).hasSize(2);
    assertThat(worker.err()).contains("lost a transaction's marker");
    rig.awaitNoLag("wallgrid");
    assertThat(rig.run("", "status", "--check").status()).isZero();
  }

  @Test
  void otherJobsAreShownAsStuckAndTheRemedyInTheLogWorks() throws IOException {
    Program worker = loseTheMarkerOf("dice", "{'id':1,'route':'X'}");
    rig.send(rig.job("dice", null, "k", "{'id':2,'route':'X'}"));

    Program.Result status = rig.run("", "status", "--check");
    assertThat(status.out()).containsPattern("dice .* STUCK");
    assertThat(status.status()).isOne();
    Wait.until(
        "the alert's metric rises", () -> rig.monitor(worker).sum("puzzleq_stuck_seconds") > 0);

    Matcher remedy =
        worker.awaitLog("`kafka-transactions.sh (.*?)`.*`kafka-transactions.sh (.*?)`");
    Path jars = Broker.fetchJars("kafka-tools", directory);
    List<String> found =
        transactionsTool(jars, remedy.group(1).replace("ID", "1")).lines().toList();
    assertThat(found).hasSize(2);
    List<String> columns = List.of(found.get(0).split("\\s+"));
    List<String> hanging = List.of(found.get(1).split("\\s+"));
    transactionsTool(
        jars,
        remedy
            .group(2)
            .replace(" N ", " " + hanging.get(columns.indexOf("Partition")) + " ")
            .replace("OFFSET", hanging.get(columns.indexOf("StartOffset"))));

    assertThat(rig.tail(rig.topics.responses("dice")).awaitCount(3))
        .extracting(reply -> Json.parse(reply.value()).get("id").asInt())
        .as("the job of the aborted offset is answered again")
        .containsExactly(1, 1, 2);
    worker.awaitLog("ready for jobs");
  }

  /** Returns the worker that comes after the one that ran this job. */
  private Program loseTheMarkerOf(String puzzle, String job) throws IOException {
    Program first = rig.worker(null, "--puzzles", puzzle);
    rig.ask(puzzle, "k", job);
    Wait.until(
        "the coordinator is done with the commit",
        () ->
            Failures.await(rig.admin.listTransactions().all()).stream()
                .anyMatch(it -> it.state() == TransactionState.COMPLETE_COMMIT));
    rig.kill(first);
    broker.kill();
    cutLastMarker(directory.resolve("kafka/__consumer_offsets-0/00000000000000000000.log"));
    broker.start();
    Program next = rig.launch(null, "--puzzles", puzzle);
    next.awaitLog("assigned partitions \\[0");
    return next;
  }

  /** A batch starts with its offset and its length, and has its attributes at byte 21. */
  private static void cutLastMarker(Path segment) throws IOException {
    try (var log = new RandomAccessFile(segment.toFile(), "rw")) {
      long marker = -1;
      for (long at = 0; at < log.length(); at += 12 + log.readInt()) {
        log.seek(at + 21);
        marker = (log.readShort() & CONTROL_BATCH) == 0 ? marker : at;
        log.seek(at + 8);
      }
      log.setLength(marker);
    }
  }

  private String transactionsTool(Path jars, String arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Program.JAVA,
                "-cp",
                jars + "/*",
                "org.apache.kafka.tools.TransactionsCommand",
                "--bootstrap-server",
                broker.address()));
    command.addAll(List.of(arguments.split(" ")));
    Program.Result result = Program.run("", command);
    assertThat(result.status()).as(result.toString()).isZero();
    return result.out();
  }
}
