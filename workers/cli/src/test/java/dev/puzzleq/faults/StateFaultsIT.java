package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFaultsIT {
  private final Rig rig = new Rig();
  private final String state = rig.topics.state("wallgrid");
  private final String group = rig.topics.group("wallgrid");

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  /** The traffic deletes and replaces grids too, so every restore here covers that. */
  private void runAndStop() {
    Program worker = rig.worker();
    rig.traffic().send(10_000);
    rig.checkGuarantees();
    rig.terminate(worker);
  }

  @Test
  void restoresFromATopicThatIsEmptyAndThenCompacted() {
    Program worker = rig.worker();
    rig.compactStateEagerly();
    rig.startTraffic();
    // Partition 0 keeps its first record, the layout, so look at another.
    Wait.forCondition("the oldest state is compacted away")
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> {
              try (Tail tail = rig.newTail(state)) {
                return tail.awaitRecord(record -> record.partition() == 1).offset() > 10;
              }
            });
    rig.terminate(worker);
    rig.worker();
    rig.checkGuarantees();
  }

  @Test
  void restoresPastAnAbortedTransactionAndWaitsOutAnOpenOne() {
    runAndStop();
    Producer<byte[], byte[]> intruder =
        rig.producer(Map.of("transactional.id", "intruder-" + state));
    intruder.initTransactions();
    for (boolean abort : List.of(true, false)) {
      intruder.beginTransaction();
      IntStream.range(0, 6)
          .forEach(
              partition ->
                  Failures.await(
                      intruder.send(
                          new ProducerRecord<>(state, partition, new byte[] {9}, new byte[] {9}))));
      if (abort) {
        intruder.abortTransaction();
      }
    }
    Program worker = rig.launch(null);
    worker.awaitLog("wallgrid-0] assigned partitions");
    assertThat(
            rig.ask(
                    "dice",
                    "die0",
                    "{'id':"
                        + rig.traffic().ledger.expect("die0", "{'x':0,'y':0,'dots':1}")
                        + ",'route':''}")
                .has("result"))
        .isTrue();
    assertThat(worker.err()).doesNotContain("restored", "ready for jobs");
    intruder.abortTransaction();
    rig.checkGuarantees();
  }

  @Test
  @Tag("ci")
  void groupOffsetsThatAreLostOrResetRunNothingAgain() {
    runAndStop();
    Failures.await(rig.admin.deleteConsumerGroups(List.of(group)).all());
    assertThat(rig.lag("wallgrid")).isGreaterThan(10_000);
    runAndStop();
    var zero =
        rig.ends(rig.topics.requests("wallgrid")).keySet().stream()
            .collect(Collectors.toMap(partition -> partition, unused -> new OffsetAndMetadata(0)));
    Failures.await(rig.admin.alterConsumerGroupOffsets(group, zero).all());
    assertThat(rig.lag("wallgrid")).isGreaterThan(20_000);
    rig.worker();
    rig.awaitNoLag("wallgrid");
    rig.checkGuarantees();
  }

  @Test
  @Tag("ci")
  void partitionsAddedToEveryTopicAreServedAndSplitNoGrid() {
    Program worker = rig.worker();
    rig.traffic().send(5000);
    rig.checkGuarantees();
    List<String> all =
        List.of(
            rig.topics.requests("wallgrid"),
            state,
            rig.topics.requests("dice"),
            rig.topics.deadLetters());
    Failures.await(
        rig.admin
            .createPartitions(
                all.stream()
                    .collect(
                        Collectors.toMap(topic -> topic, unused -> NewPartitions.increaseTo(9))))
            .all());
    rig.traffic().spreadOver(9);
    rig.traffic().send(5000);
    rig.checkGuarantees();
    assertThat(rig.ends(all.get(0)).get(new TopicPartition(all.get(0), 8))).isPositive();
    rig.terminate(worker);
    String responses = rig.topics.responses("wallgrid");
    Failures.await(
        rig.admin.createPartitions(Map.of(responses, NewPartitions.increaseTo(9))).all());
    Failures.await(rig.admin.deleteConsumerGroups(List.of(group)).all());
    runAndStop();
    assertThat(rig.ends(responses).get(new TopicPartition(responses, 8))).isPositive();
  }

  @Test
  @Tag("ci")
  void aRequestTopicThatIsMadeAnewUnderAPausedWorkerHasAllItsJobsAnsweredOnce() {
    Program worker = rig.worker(null, "--puzzles", "dice", "--partitions", "1");
    String requests = rig.topics.requests("dice");
    IntConsumer send = id -> rig.send(rig.job("dice", 0, "k", "{'id':" + id + ",'route':'X'}"));
    IntStream.range(0, 30).forEach(send);
    rig.awaitNoLag("dice");

    worker.signal("STOP");
    rig.deleteTopic(requests);
    rig.createTopic(requests, 1, Map.of());
    var producer = rig.producer(Map.of());
    IntStream.range(30, 130)
        .mapToObj(id -> producer.send(rig.job("dice", 0, "k", "{'id':" + id + ",'route':'X'}")))
        .toList()
        .forEach(Failures::await);
    worker.signal("CONT");

    rig.awaitNoLag("dice");
    Tail replies = rig.tail(rig.topics.responses("dice"));
    replies.awaitRecord(reply -> Json.parse(reply.value()).get("id").asInt() == 129);
    assertThat(replies.all())
        .extracting(reply -> Json.parse(reply.value()).get("id").asInt())
        .containsExactlyElementsOf(IntStream.range(0, 130).boxed().toList());
  }

  @Test
  void anUnknownFormatVersionIsRefused() {
    rig.terminate(rig.worker());
    rig.send(
        new ProducerRecord<>(
            state, 3, new byte[] {'E', 0, 1, 'g', 0, 0}, new byte[] {99, 0, 0, 0, 5}));
    Program.Result exit = rig.awaitExit(rig.launch(null));
    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.err()).contains(state + "-3 has state format version 99");
  }

  @ParameterizedTest
  @CsvSource({"wallgrid.state,'compact,delete'", "dice.requests,compact", "dead-letters,compact"})
  void aTopicThatWouldLoseDataIsRefused(String topic, String policy) {
    rig.createTopic(rig.topics.prefix() + "." + topic, 1, Map.of("cleanup.policy", policy));
    assertThatThrownBy(rig::startWorkers)
        .hasMessageContaining(topic + " has cleanup.policy=" + policy);
  }
}
