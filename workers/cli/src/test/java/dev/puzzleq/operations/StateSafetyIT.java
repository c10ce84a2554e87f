package dev.puzzleq.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import dev.puzzleq.testing.Workers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** State that was copied or deleted is refused with the way out, before anything is written. */
class StateSafetyIT {
  private static final Map<String, String> COMPACT = Map.of("cleanup.policy", "compact");

  private static List<ConsumerRecord<byte[], byte[]>> originalJobs;
  private static List<ConsumerRecord<byte[], byte[]>> originalState;

  private final Deployment kafka = new Deployment();
  private final String requests = kafka.topics.requests("wallgrid");
  private final String state = kafka.topics.state("wallgrid");

  @BeforeAll
  static void runTheOriginal() throws Exception {
    try (var original = new Deployment()) {
      Workers workers = original.startWorkers();
      IntStream.range(0, 40)
          .mapToObj(grid -> workers.client().grid("grid" + grid).create(5))
          .toList()
          .forEach(CompletableFuture::join);
      originalJobs = original.tail(original.topics.requests("wallgrid")).awaitCount(40);
      Wait.until(
          "the state is committed",
          () ->
              original.tail(original.topics.state("wallgrid")).all().stream()
                      .filter(record -> record.key()[0] == 'E')
                      .count()
                  == 40);
      originalState = original.tail(original.topics.state("wallgrid")).all();
    }
  }

  @AfterEach
  void close() throws Exception {
    kafka.close();
  }

  @Test
  void aMirrorIsRefusedAndTheWayOutWorks() {
    kafka.createTopic(requests, 6, Map.of());
    kafka.createTopic(state, 6, COMPACT);
    copy(originalJobs, requests, true, ConsumerRecord::partition);
    copy(originalState, state, true, ConsumerRecord::partition);
    var ends = List.of(kafka.ends(requests), kafka.ends(state));

    assertThat(refusal()).contains("a copy or a mirror", "keys wallgrid --export", requests, state);

    assertThat(List.of(kafka.ends(requests), kafka.ends(state))).isEqualTo(ends);
    assertThat(new AdminCluster(kafka.admin).find(kafka.topics.responses("wallgrid"))).isEmpty();
    String export = kafka.run("", "grids", "--export").out();
    kafka.deleteTopic(requests);
    kafka.deleteTopic(state);
    kafka.startWorkers();
    assertThat(kafka.run(export, "submit").out()).hasLineCount(41).doesNotContain("error");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void stateThatIsSpreadOverOtherPartitionsIsRefused(boolean withLayout) {
    kafka.createTopic(state, 12, COMPACT);
    copy(
        originalState.stream().filter(record -> withLayout || record.key()[0] != 'L').toList(),
        state,
        false,
        record -> record.key()[0] == 'L' ? 0 : Utils.toPositive(Utils.murmur2(record.key())) % 12);
    var ends = kafka.ends(state);

    assertThat(refusal()).contains("copy", "keys wallgrid --export");

    assertThat(kafka.ends(state)).isEqualTo(ends);
  }

  /** Half of the grids would lie on a partition that is not their home. */
  @Test
  void stateFromSixPartitionsIsRefusedInADeploymentOfTwelve() {
    kafka.createTopic(requests, 12, Map.of());
    kafka.createTopic(state, 12, COMPACT);
    Program first = startWorker();
    first.awaitLog("ready for jobs");
    first.signal("TERM");
    first.finish();
    var grids = originalState.stream().filter(record -> record.key()[0] == 'E').toList();
    copy(grids, state, false, ConsumerRecord::partition);
    var ends = kafka.ends(state);

    assertThat(refusal()).contains("belongs on partition", "of 12", "keys wallgrid --export");

    assertThat(kafka.ends(state)).isEqualTo(ends);
  }

  @Test
  void aStateTopicThatIsDeletedStopsTheWorkerAndItsRestartUntilOneStartsAfresh() {
    Program worker = startWorker();
    worker.awaitLog("ready for jobs");
    kafka.ask("wallgrid", "old", "{'op':'create','n':5}");

    kafka.deleteTopic(state);
    kafka.createTopic(state, 6, COMPACT);
    kafka.send(kafka.job("wallgrid", null, "new", "{'op':'create','n':5}"));

    worker.awaitLog("deleted");
    assertThat(worker.finish().status()).isEqualTo(2);
    assertThat(kafka.tail(kafka.topics.responses("wallgrid")).all())
        .as("only the job from before the deletion is acknowledged")
        .hasSize(1);
    String wayOut = "delete the topics " + requests + " and " + state;
    assertThat(refusal()).contains("their state is missing", wayOut);

    kafka.deleteTopic(state);
    assertThat(refusal()).contains(state + " does not exist", wayOut);
    assertThat(new AdminCluster(kafka.admin).find(state)).isEmpty();

    kafka.deleteTopic(requests);
    assertThat(kafka.startWorkers().client().grid("old").create(7).join().n()).isEqualTo(7);
  }

  /** A replica that has missed a tombstone serves the same. */
  @Test
  void aDeletedGridThatIsBackIsRefusedByWorkersAndPointedOutByAnExport() {
    Workers workers = kafka.startWorkers();
    workers.client().grid("gone").create(5).join();
    var header = kafka.tail(state).awaitRecord(record -> record.key()[0] == 'E');
    workers.client().grid("gone").delete().join();
    workers.close();
    assertThat(kafka.run("", "grids").status()).isZero();
    copy(List.of(header), state, false, ConsumerRecord::partition);

    assertThat(refusal()).contains("does not hold the state", "keys wallgrid --export", requests);
    Program.Result export = kafka.run("", "grids", "--export");
    assertThat(export.status()).isEqualTo(2);
    assertThat(export.out()).contains("gone", "exportedJobs");
    assertThat(kafka.run("", "grids", "gone").status()).isEqualTo(2);
  }

  @Test
  @Tag("ci")
  void anIdleWorkerNoticesThatItsStateTopicIsGone() {
    Program worker = startWorker();
    worker.awaitLog("ready for jobs");

    kafka.deleteTopic(state);

    worker.awaitLog(state + " does not exist any more");
    assertThat(worker.finish().status()).isEqualTo(2);
  }

  private Program startWorker() {
    return kafka.closing(Program.start(kafka.arguments("worker", "--puzzles", "wallgrid")));
  }

  private String refusal() {
    Program worker = startWorker();
    Wait.until("it exits", () -> !worker.isAlive() || worker.err().contains("ready for jobs"));
    assertThat(worker.err()).doesNotContain("ready for jobs");
    assertThat(worker.finish().status()).as(worker.err()).isEqualTo(2);
    return worker.err();
  }

  /** As MirrorMaker 2 does: with keys, values and times, but no transactions. */
  private void copy(
      List<ConsumerRecord<byte[], byte[]>> records,
      String topic,
      boolean withHeaders,
      Function<ConsumerRecord<byte[], byte[]>, Integer> partition) {
    for (var record : records) {
      Iterable<Header> headers = withHeaders ? record.headers() : List.of();
      kafka.send(
          new ProducerRecord<>(
              topic,
              partition.apply(record),
              record.timestamp(),
              record.key(),
              record.value(),
              headers));
    }
  }
}
