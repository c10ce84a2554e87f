package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One partition's trouble, or the broker's, and the other jobs' waits in simulated time. */
class NeighboursTest {
  private static final String REPLY_TO = HeaderNames.REPLY_TOPIC;

  private final Simulation sim = new Simulation(0, false);
  private final FakeKafka kafka = sim.kafka;
  private final Callers callers = sim.callers;

  @BeforeEach
  void startAWorker() {
    sim.batchBytes = 1 << 20;
    kafka.create("replies.a");
    sim.startReady("a");
  }

  private Duration waitOfANeighbour() {
    return sim.waitOf(callers.send(2, "add"));
  }

  private String errorOf(Callers.Sent job) {
    sim.runUntil("the job is answered", () -> callers.replyTo(job).isPresent());
    return Callers.body(callers.replyTo(job).orElseThrow()).get("error").get("message").asString();
  }

  @Test
  void aJobWaitsForOneJobOfEachBusyNeighbourAndNotForTheirBacklogs() {
    IntStream.range(0, 200).forEach(i -> callers.send(i % 2, "slow"));
    sim.runFor(Duration.ofSeconds(5));
    assertThat(waitOfANeighbour()).isLessThan(Duration.ofMillis(2 * 400 + 50));
    sim.checkGuarantees("slow neighbours");
  }

  @Test
  void missingReplyTopicsAreAskedAboutTogetherAndOffTheLoop() {
    kafka.cluster.latency = Duration.ofSeconds(1);
    int asked = kafka.cluster.describeRequests;
    IntStream.range(0, 600)
        .forEach(i -> callers.sendExpecting("error", 0, "add", REPLY_TO, "replies.missing" + i));
    sim.step(3);
    assertThat(waitOfANeighbour()).isLessThan(Duration.ofMillis(250));
    sim.checkGuarantees("missing reply topics");
    assertThat(kafka.cluster.describeRequests - asked).isLessThan(20);
  }

  @Test
  void aReplyTopicThatIsDeletedUnderAJobCostsOthersOneTimeout() {
    sim.waitOf(callers.send(3, "add", REPLY_TO, "replies.a"));
    kafka.topics.remove("replies.a");
    Callers.Sent job = callers.send(0, "add", REPLY_TO, "replies.a");
    assertThat(waitOfANeighbour()).isLessThan(Duration.ofSeconds(8));
    assertThat(errorOf(job)).contains("does not exist");
  }

  @Test
  void aTopicThatIsMadeJustAfterItWasFoundMissingIsUsed() {
    assertThat(errorOf(callers.sendExpecting("error", 0, "add", REPLY_TO, "replies.b")))
        .contains("does not exist");
    kafka.create("replies.b");
    callers.send(0, "add", REPLY_TO, "replies.b");
    sim.checkGuarantees("a new reply topic");
  }

  @Test
  void aTopicThatTheBrokerDeniesIsRefusedForAWhile() {
    kafka.refusing.put("replies.a", new TopicAuthorizationException(Set.of("replies.a")));
    Callers.Sent job = callers.sendExpecting("error", 0, "add", REPLY_TO, "replies.a");
    assertThat(waitOfANeighbour()).isLessThan(Duration.ofMillis(250));
    assertThat(errorOf(job)).contains("turned a reply down");
    kafka.refusing.clear();
    sim.runFor(Duration.ofSeconds(31));
    callers.send(0, "add", REPLY_TO, "replies.a");
    sim.checkGuarantees("denied, then allowed");
  }

  @Test
  void aTopicThatAloneStaysSilentIsRefusedInTheEndAndOthersGoOnBetweenItsTimeouts() {
    sim.waitOf(callers.send(3, "add", REPLY_TO, "replies.a"));
    kafka.silent.add("replies.a");
    Callers.Sent job = callers.sendExpecting("error", 0, "add", REPLY_TO, "replies.a");
    while (callers.replyTo(job).isEmpty()) {
      assertThat(waitOfANeighbour()).isLessThan(Duration.ofSeconds(8));
      assertThat(Duration.ofNanos(kafka.now)).isLessThan(Duration.ofSeconds(35));
      sim.runFor(Duration.ofMillis(300));
    }
    assertThat(errorOf(job)).contains("turned a reply down");
    sim.checkGuarantees("a silent topic");
  }

  @ParameterizedTest
  @ValueSource(strings = {"send", "flush", "commitTransaction"})
  void aBrokerThatKeepsFreezingRefusesNothing(String freezingAt) {
    for (int round = 0; round < 5; round++) {
      var due = new AtomicBoolean(true);
      kafka.onCall =
          call -> {
            if (call.equals(freezingAt) && due.getAndSet(false)) {
              kafka.frozenUntil = kafka.now + Duration.ofSeconds(8).toNanos();
            }
          };
      IntStream.range(0, 30).forEach(i -> callers.send(i % 6, "add", REPLY_TO, "replies.a"));
      sim.checkGuarantees("freeze " + round);
    }
  }

  @Test
  void underAByteQuotaBatchesShrinkAndAllIsAnsweredNearItsRate() {
    kafka.bytesPerSecond = 20_000;
    long start = kafka.now;
    IntStream.range(0, 1000).forEach(i -> callers.send(i % 6, "large", REPLY_TO, "replies.a"));
    sim.checkGuarantees("a quota");
    double secondsAtTheQuota = 1000.0 * (Simulation.BATCH_BYTES + 300) / kafka.bytesPerSecond;
    assertThat((kafka.now - start) / 1e9).isLessThan(1.2 * secondsAtTheQuota);
    assertThat(sim.count("aborts")).isLessThan(3);
  }

  @Test
  void anOwnTopicIsRefusedAsAReplyTopicEvenAfterTheWorkerHasWrittenToIt() {
    callers.send(0, "fail: throw");
    sim.runUntilLagIsZero();
    assertThat(kafka.committed(Simulation.TOPICS.deadLetters())).hasSize(1);
    for (String own :
        List.of(
            Simulation.TOPICS.deadLetters(),
            Simulation.REQUESTS,
            Simulation.STATE,
            Simulation.EVENTS)) {
      assertThat(errorOf(callers.sendExpecting("error", 0, "add", REPLY_TO, own)))
          .contains("kept for other uses");
    }
  }
}
