package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.state.Homes;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class LoopTest {
  private final Simulation sim = new Simulation(0);
  private final FakeKafka kafka = sim.kafka;

  @Test
  void jobsSlowerThanATransactionStillCommitAndTheGroupIsPolledBetweenThem() {
    Simulation.Member worker = sim.start("a");
    IntStream.range(0, 60)
        .filter(key -> new Homes(2).of(("k" + key).getBytes(UTF_8)) == key % FakeKafka.PARTITIONS)
        .forEach(key -> sim.send(key, "slow"));
    sim.checkGuarantees("slow jobs");
    assertThat(Duration.ofNanos(worker.consumer().longestGap)).isLessThan(Duration.ofSeconds(16));
    assertThat(sim.registry.get("puzzleq.aborts").counter().count()).isZero();
  }

  @Test
  void aSlowJobThatOutlastsATransactionBegunEarlyIsRedoneOutsideOne() {
    sim.start("a");
    IntStream.range(0, 20).forEach(i -> sim.send(0, i % 10 == 9 ? "slow" : "add"));
    sim.checkGuarantees("slow jobs after quick ones");
    assertThat(sim.registry.get("puzzleq.aborts").counter().count()).isPositive();
  }

  @Test
  void aBatchIsBoundedByItsOutputAndCommitsOnlyWhatItRan() {
    sim.start("a");
    IntStream.range(0, 50).forEach(i -> sim.send(i % 6, "large"));
    sim.checkGuarantees("large replies");
    assertThat(kafka.largestTransaction).isBetween(4000L, 2L * Simulation.BATCH_BYTES);
  }

  @Test
  void lagReturnsToZeroPastAbortedJobsWhichGetNoReply() {
    sim.start("a");
    var user = new FakeProducer(kafka, "user");
    user.initTransactions();
    assertThat(
            user.send(new ProducerRecord<>(Simulation.REQUESTS, 0, new byte[1], new byte[1]), null))
        .isNotNull();
    kafka.fence("user");
    sim.runUntilLagIsZero();
    assertThat(kafka.committed(Simulation.RESPONSES)).isEmpty();
  }

  @Test
  void theRecordedPositionWinsOverTheGroupsOffset() {
    sim.start("a");
    sim.sendSome(40);
    sim.runUntilLagIsZero();
    kafka.offsets.clear();
    sim.members.clear();
    sim.start("a");
    sim.sendSome(10);
    sim.checkGuarantees("offsets lost");
  }

  @Test
  void anOffsetThatWasResetAheadSkipsAndWithholdsNothing() {
    int[] atHome =
        IntStream.range(0, 60)
            .filter(
                key -> new Homes(2).of(("k" + key).getBytes(UTF_8)) == key % FakeKafka.PARTITIONS)
            .limit(2)
            .toArray();
    sim.start("a");
    IntStream.of(atHome).forEach(key -> sim.send(key, "add"));
    sim.runUntilLagIsZero();
    IntStream.of(atHome).forEach(key -> sim.send(key, "add"));
    kafka.offsets.replaceAll(
        (partition, old) -> new OffsetAndMetadata(kafka.log(partition).size()));
    sim.members.clear();
    sim.start("a");
    sim.step(50);
    sim.checkGuarantees("offsets reset to the end");
  }

  @Test
  void countsTheJobsThatRetentionTook() {
    IntStream.range(0, 10)
        .forEach(
            i ->
                kafka.append(
                    new ProducerRecord<>(Simulation.REQUESTS, 0, null, new byte[1]), null));
    kafka.logStarts.put(new TopicPartition(Simulation.REQUESTS, 0), 10L);
    sim.start("a");
    sim.send(0, "add");
    sim.checkGuarantees("a gap");
    assertThat(sim.registry.get("puzzleq.lost.jobs").counter().count()).isEqualTo(10);
  }

  @Test
  void theOlderOfTwoWithOneInstanceIdStopsWithoutFencingTheNewer() {
    Simulation.Member older = sim.start("same");
    sim.step(5);
    Simulation.Member newer = sim.start("same");
    var replace = new AtomicBoolean(true);
    kafka.onCall =
        call -> {
          if (call.equals("send") && replace.getAndSet(false)) {
            sim.step(newer);
          }
        };
    sim.sendSome(20);
    assertThatThrownBy(() -> IntStream.range(0, 100).forEach(i -> sim.step(older)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("same instance id");
    assertThat(kafka.epochs).containsEntry("same", 2);
    sim.members.remove(older);
    sim.checkGuarantees("one instance id");
  }

  @Test
  void aRestoreThatCannotReachTheEndFailsLoudlyAndKeepsPollingMeanwhile() {
    kafka.append(
        new ProducerRecord<>(Simulation.STATE, 0, new byte[1], new byte[1]),
        new FakeKafka.Transaction());
    Simulation.Member worker = sim.start("a");
    assertThatThrownBy(() -> sim.step(5000))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("stuck at offset 0");
    assertThat(worker.loop().isReady()).isFalse();
    assertThat(Duration.ofNanos(worker.consumer().longestGap)).isLessThan(Duration.ofSeconds(1));
  }

  @Test
  void offsetsThatStayUndecidedAreNotWaitedForInSilence() {
    var hanging = new FakeKafka.Transaction();
    hanging.began = Duration.ofDays(1).toNanos();
    hanging.offsets.put(new TopicPartition(Simulation.REQUESTS, 0), new OffsetAndMetadata(1));
    kafka.open.put("hanging", hanging);
    sim.start("a");
    assertThatThrownBy(() -> sim.step(5000))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("stays undecided");
  }

  @Test
  void anOutageIsNotTakenForOffsetsThatStayUndecided() {
    sim.start("a");
    // It ends while the worker, two minutes into its wait, is asking whether the cluster is up.
    long back = Duration.ofSeconds(125).toNanos();
    kafka.onCall =
        call -> {
          if (kafka.now < back && (call.equals("committed") || call.equals("describe"))) {
            kafka.now += Duration.ofMillis(call.equals("describe") ? 10_000 : 100).toNanos();
            if (kafka.now < back) {
              throw new TimeoutException("away");
            }
          }
        };
    sim.sendSome(10);
    sim.checkGuarantees("an outage");
  }

  @Test
  void aRestoreThatOutlastsTombstonesIsDoneAgain() {
    sim.start("a");
    var late = new AtomicBoolean(true);
    kafka.onCall =
        call ->
            kafka.pass(
                call.equals("highWatermark") && late.getAndSet(false)
                    ? Duration.ofHours(2)
                    : Duration.ZERO);
    sim.sendSome(10);
    sim.checkGuarantees("a slow restore");
    assertThat(sim.registry.get("puzzleq.aborts").counter().count()).isEqualTo(1);
  }

  @Test
  void aBrokerWhoseNameIsGoneForAWhileIsWaitedFor() {
    sim.start("a");
    var failures = new AtomicInteger(5);
    kafka.onCall =
        call -> {
          if (call.equals("initTransactions") && failures.getAndDecrement() > 0) {
            throw new KafkaException(
                new ConfigException("No resolvable bootstrap urls given in bootstrap.servers"));
          }
        };
    sim.sendSome(10);
    sim.checkGuarantees("no address");
  }

  @Test
  void finishingCommitsTheBatchInHand() {
    Simulation.Member worker = sim.start("a");
    sim.step(5);
    sim.send(0, "add");
    sim.step(1);
    assertThat(kafka.offsets).isEmpty();
    worker.loop().finish();
    assertThat(kafka.offsets).hasSize(1);
  }
}
