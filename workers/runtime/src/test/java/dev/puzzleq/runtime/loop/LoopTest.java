package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches, offsets and stopping, with one worker on a healthy broker. */
class LoopTest {
  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private final Callers callers = sim.callers;

  @Test
  void jobsSlowerThanATransactionStillCommitAndTheGroupIsPolledBetweenThem() {
    Simulation.Member worker = sim.start("a");
    IntStream.range(0, 20).forEach(i -> callers.send(Callers.keyAtHomeOn(i % 2), "very slow"));
    sim.checkGuarantees("slow jobs");
    assertThat(Duration.ofNanos(worker.consumer().longestGap)).isLessThan(Duration.ofSeconds(16));
    assertThat(sim.count("aborts")).isZero();
  }

  @Test
  void aSlowJobThatOutlastsATransactionBegunEarlyIsRedoneOutsideOne() {
    sim.batchBytes = 20_000;
    sim.start("a");
    IntStream.range(0, 20)
        .forEach(i -> callers.send(Callers.keyAtHomeOn(0), i % 10 == 9 ? "very slow" : "add"));
    sim.checkGuarantees("slow jobs after quick ones");
    assertThat(sim.count("aborts")).isPositive();
  }

  /** One flush is the commit's own. */
  @ParameterizedTest
  @CsvSource({"1,1,1, 1", "1,1,2, 2", "1,2,1, 2", "2,1,1, 2", "1,2,3, 3"})
  void aSmallBatchGoesToOneLeaderAtATime(int state, int events, int replies, int flushes) {
    var leaders = Map.of(Simulation.STATE, state, Simulation.EVENTS, events);
    sim.batchBytes = 1 << 20; // so that a job or two are not sent early
    kafka.leaders = partition -> leaders.getOrDefault(partition.topic(), replies);
    sim.startReady("a");
    sim.runUntilLagIsZero();
    var calls = new ArrayList<String>();
    kafka.onCall = calls::add;

    sim.waitOf(callers.send(Callers.keyAtHomeOn(0), "add"));

    assertThat(calls.subList(0, calls.indexOf("commitTransaction")))
        .filteredOn("flush"::equals)
        .hasSize(flushes);
  }

  @Test
  void aBatchForManyLeadersGoesToAllAtOnce() {
    sim.batchBytes = 1 << 20; // so that a job or two are not sent early
    kafka.leaders = TopicPartition::hashCode;
    sim.startReady("a");
    sim.runUntilLagIsZero();
    var calls = new ArrayList<String>();
    kafka.onCall = calls::add;

    IntStream.range(0, 2).forEach(home -> callers.send(Callers.keyAtHomeOn(home), "add"));
    sim.runUntilLagIsZero();

    assertThat(calls.subList(0, calls.indexOf("commitTransaction"))).containsOnlyOnce("flush");
  }

  @Test
  void aBatchIsBoundedByItsOutputAndCommitsOnlyWhatItRan() {
    sim.start("a");
    IntStream.range(0, 50).forEach(i -> callers.send(i % 6, "large"));
    sim.checkGuarantees("large replies");
    assertThat(kafka.largestTransaction).isBetween(4000L, 2L * Simulation.BATCH_BYTES);
  }

  @Test
  void lagReturnsToZeroPastAbortedJobsWhichGetNoReply() {
    sim.start("a");
    var partition = new TopicPartition(Simulation.REQUESTS, 0);
    var aborted = new FakeKafka.Transaction();
    kafka.open.put("user", aborted);
    kafka.append(new ProducerRecord<>(partition.topic(), 0, new byte[1], new byte[1]), aborted);
    kafka.fence("user");
    sim.runUntilLagIsZero();
    assertThat(kafka.offsets.get(partition).offset())
        .as("past the job and its marker")
        .isEqualTo(2);
    assertThat(kafka.committed(Simulation.RESPONSES)).isEmpty();
  }

  @Test
  void aBacklogThatFillsItsPollsIsAnsweredInOrder() {
    kafka.slotsPerPoll = FakeConsumer.RECORDS_PER_POLL;
    sim.batchBytes = 1 << 20;
    sim.sendSome(3000);
    sim.start("a");
    sim.checkGuarantees("full polls");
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
    callers.send(0, "add");
    sim.checkGuarantees("a gap");
    assertThat(sim.count("lost.jobs")).isEqualTo(10);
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
  void aBugIsNotRetriedAsIfItWereKafkas() {
    sim.startReady("a");
    kafka.onCall =
        call -> {
          throw new IllegalStateException("a bug");
        };
    assertThatThrownBy(() -> sim.step(1)).hasMessage("a bug");
  }

  @Test
  void anOwnTopicThatIsDeletedStopsTheWorker() {
    sim.startReady("a");
    kafka.topics.remove(Simulation.RESPONSES);
    callers.send(Callers.keyAtHomeOn(0), "add");
    assertThatThrownBy(() -> sim.runFor(Duration.ofMinutes(1)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining(Simulation.RESPONSES + " does not exist");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWorkerWhoseRecordsAreRefusedForTheirTimeStopsAndBlamesItsClock(boolean ownReplyTopic) {
    kafka.create("replies.a");
    sim.startReady("a");
    kafka
        .topics
        .keySet()
        .forEach(
            topic ->
                kafka.refusing.put(
                    topic, new InvalidRecordException("The timestamp should be within [0, 1]")));
    Callers.Sent job =
        callers.send(
            Callers.keyAtHomeOn(0),
            "add",
            HeaderNames.REPLY_TOPIC,
            ownReplyTopic ? "replies.a" : Simulation.RESPONSES);
    assertThatThrownBy(() -> sim.runFor(Duration.ofMinutes(1)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("clock");
    assertThat(callers.replyTo(job)).isEmpty();
  }

  @Test
  void finishingCommitsTheBatchInHandAndClosingLeavesTheGroup() {
    sim.batchBytes = 1 << 20;
    Simulation.Member worker = sim.startReady("a");
    callers.send(Callers.keyAtHomeOn(0), "add");
    sim.step(1);
    assertThat(kafka.offsets).isEmpty();
    worker.loop().finish();
    assertThat(kafka.offsets).hasSize(1);
    worker.loop().close();
    assertThat(kafka.members).isEmpty();
  }
}
