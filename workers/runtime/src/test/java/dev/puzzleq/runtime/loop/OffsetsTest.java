package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a lane starts when the group's offset is lost, reset, withheld, or ahead of the state. */
class OffsetsTest {
  private static final TopicPartition FIRST = new TopicPartition(Simulation.REQUESTS, 0);
  private static final int KEY = Callers.keyAtHomeOn(0);

  @RegisterExtension final Logged log = new Logged();

  private Simulation sim = new Simulation(0, true);

  /** Leaves an offset pending, for a transaction that its coordinator has forgotten. */
  private void loseAMarker() {
    sim.kafka.withheld.add(FIRST);
  }

  private int tallyOf(Callers.Sent job) {
    sim.waitOf(job);
    return Callers.body(sim.callers.replyTo(job).orElseThrow()).get("result").get("tally").asInt();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOffsetThatIsLostOrResetBackwardsRunsNothingAgain(boolean lost) {
    sim.start("a");
    sim.sendSome(40);
    sim.runUntilLagIsZero();
    sim.kafka.offsets.replaceAll((partition, old) -> new OffsetAndMetadata(lost ? 0 : 1));
    sim.restartAll();
    sim.sendSome(10);
    sim.checkGuarantees("offsets that went back");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void anOffsetThatIsResetForwardSkipsThoseJobsForGood(int jobsBefore) {
    sim.startReady("a");
    IntStream.range(0, jobsBefore).forEach(i -> sim.callers.send(KEY, "add"));
    sim.runUntilLagIsZero();
    List<Callers.Sent> skipped =
        List.of(sim.callers.send(KEY, "add"), sim.callers.send(KEY, "clear"));
    sim.kafka.offsets.put(FIRST, new OffsetAndMetadata(sim.kafka.log(FIRST).size()));
    sim.restartAll();
    sim.runFor(Duration.ofSeconds(3));
    sim.kafka.offsets.clear();
    sim.restartAll();

    assertThat(tallyOf(sim.callers.send(KEY, "add"))).isEqualTo(jobsBefore + 1);
    assertThat(skipped).allMatch(job -> sim.callers.replyTo(job).isEmpty());
    assertThat(log.lines).filteredOn(line -> line.contains("skipping up to 2 jobs")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void stateThatHasLostItsTailDoesNotPassForASkip(int jobsKept) {
    List<FakeKafka.Slot> state = sim.kafka.log(new TopicPartition(Simulation.STATE, 0));
    sim.startReady("a");
    IntStream.range(0, jobsKept).forEach(i -> sim.callers.send(KEY, "add"));
    sim.runUntilLagIsZero();
    int kept = state.size();
    sim.waitOf(sim.callers.send(KEY, "add"));
    state.subList(kept, state.size()).clear();
    sim.restartAll();

    assertThat(tallyOf(sim.callers.send(KEY, "add"))).isEqualTo(jobsKept + 2);
    assertThat(log.lines).anyMatch(line -> line.contains("has lost its last records"));
  }

  @Test
  void aPartitionThatOnlyForwardsDoesNotForwardAgainWhenItsPositionIsLost() {
    sim.start("a");
    int key =
        IntStream.iterate(2, each -> each + 3)
            .filter(each -> Callers.homeOf(each) == 1)
            .findFirst()
            .orElseThrow();
    List<FakeKafka.Slot> state = sim.kafka.log(new TopicPartition(Simulation.STATE, 0));
    sim.waitOf(sim.callers.send(key, "add"));
    int kept = state.size();
    sim.waitOf(sim.callers.send(key, "add"));
    state.subList(kept, state.size()).clear();
    sim.restartAll();
    sim.callers.send(key, "add");
    sim.checkGuarantees("a lost position");
  }

  @Test
  void aStoredPositionStandsInForAnOffsetThatIsWithheldForGood() {
    sim.start("a");
    sim.sendSome(20);
    sim.runUntilLagIsZero();
    sim.kafka.offsets.put(FIRST, new OffsetAndMetadata(0));
    loseAMarker();
    sim.restartAll();
    sim.sendSome(20);
    assertThat(sim.waitOf(sim.callers.send(KEY, "add"))).isLessThan(Duration.ofSeconds(30));
    sim.checkGuarantees("a lost marker");
  }

  @Test
  void aTransactionThatIsStillOpenIsWaitedForHoweverLong() {
    var open = new FakeKafka.Transaction();
    open.began = Duration.ofDays(1).toNanos();
    open.offsets.put(FIRST, new OffsetAndMetadata(1));
    sim.kafka.open.put(Simulation.TOPICS.transactionalIdPrefix() + "slow", open);
    sim.start("a");
    sim.runFor(Duration.ofSeconds(1));
    sim.kafka.frozenUntil = sim.kafka.now + Duration.ofMinutes(1).toNanos();
    sim.runFor(Duration.ofSeconds(150));
    assertThat(sim.gauge("partitions.waiting", "for", "offset")).isOne();
    assertThat(log.lines).noneMatch(line -> line.contains("find-hanging"));

    sim.kafka.fence(Simulation.TOPICS.transactionalIdPrefix() + "slow");
    sim.sendSome(10);
    sim.checkGuarantees("a slow transaction, and an outage");
  }

  @Test
  void withNoStoredPositionTheLogGivesTheRemedyAndTheOtherPartitionsGoOn() {
    sim = new Simulation(0, false);
    loseAMarker();
    Simulation.Member worker = sim.start("a");
    Callers.Sent held = sim.callers.send(0, "add");
    sim.runFor(Duration.ofSeconds(30));
    assertThat(log.lines).anyMatch(line -> line.contains("find-hanging"));

    sim.kafka.pass(Duration.ofMinutes(5));
    sim.runFor(Duration.ofSeconds(30));
    sim.waitOf(sim.callers.send(1, "add"));
    assertThat(worker.loop().isReady()).isFalse();
    assertThat(sim.callers.replyTo(held)).isEmpty();

    sim.kafka.withheld.clear();
    sim.checkGuarantees("the remedy");
  }

  @Test
  void noTransactionIsBlamedWhileTheClusterMerelyGivesNoAnswer() {
    sim.kafka.once("offsets", () -> sim.kafka.frozenUntil = Duration.ofMinutes(1).toNanos());
    sim.start("a");
    sim.runFor(Duration.ofSeconds(20));
    assertThat(log.lines)
        .filteredOn(line -> line.contains("is waiting for"))
        .isNotEmpty()
        .noneMatch(line -> line.contains("transaction"));
  }
}
