package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.state.StateTopic;
import dev.puzzleq.runtime.watch.Contact;
import dev.puzzleq.runtime.watch.ProgressWatch;
import dev.puzzleq.runtime.watch.TopicWatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a worker notices from outside its loops, each within a minute. */
class WatchTest {
  private static final List<String> QUEUES = List.of(Tally.PUZZLE);

  @RegisterExtension final Logged log = new Logged();

  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private final Tally tally = new Tally(kafka);
  private final TopicWatch topics =
      new TopicWatch(
          kafka.cluster,
          TopicPlan.all(Simulation.TOPICS, List.of(tally)),
          List.of(
              new StateTopic(
                  Simulation.TOPICS, Tally.PUZZLE, kafka.topics.get(Simulation.STATE), 2)),
          () -> kafka.now);
  private final ProgressWatch progress =
      new ProgressWatch(kafka.cluster, Simulation.TOPICS, QUEUES, topics, () -> kafka.now);
  private final Contact contact = new Contact(Simulation.ids("a"), kafka.cluster, () -> kafka.now);
  private boolean heartbeatsGoOut = true;

  private void watchFor(int seconds) {
    for (int i = 0; i < seconds; i++) {
      topics.look();
      progress.look();
      contact.look(heartbeatsGoOut);
      if (sim.members.isEmpty()) {
        kafka.pass(Duration.ofSeconds(1));
      } else {
        sim.runFor(Duration.ofSeconds(1));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sim.tally.state, delete",
    "sim.tally.state, 'compact,delete'",
    "sim.tally.requests, compact"
  })
  void aSettingThatWouldLoseDataIsLoggedOnceAndCountedUntilItIsMended(String topic, String policy) {
    watchFor(5);
    kafka.configs.put(topic, Map.of("cleanup.policy", policy));
    watchFor(30);
    assertThat(topics.unsafeTopics()).isOne();
    assertThat(log.lines)
        .singleElement()
        .asString()
        .contains(topic + " has cleanup.policy=" + policy);

    kafka.configs.clear();
    watchFor(30);
    assertThat(topics.unsafeTopics()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStateTopicThatIsGoneStopsTheWorker(boolean madeAgain) {
    watchFor(5);
    kafka.topics.remove(Simulation.STATE);
    if (madeAgain) {
      kafka.create(Simulation.STATE);
    }
    assertThatThrownBy(() -> watchFor(30))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("was deleted");
  }

  @Test
  void aPartitionThatGetsNowhereIsStuckWhateverTheCauseAndABusyOneIsNot() {
    watchFor(10);
    sim.callers.send(0, "add");
    watchFor(45);
    assertThat(progress.stuckSeconds(QUEUES)).isGreaterThan(30);
    assertThat(progress.blockedSeconds(QUEUES)).isZero();
    assertThat(log.lines).singleElement().asString().contains(Simulation.REQUESTS + "-0");

    sim.start("a");
    for (int i = 0; i < 30; i++) {
      sim.sendSome(5);
      watchFor(1);
    }
    assertThat(progress.stuckSeconds(QUEUES)).isZero();
  }

  @Test
  void aProducersOpenTransactionIsNamedAsWhatBlocks() {
    var open = new FakeKafka.Transaction();
    kafka.append(new ProducerRecord<>(Simulation.REQUESTS, 1, new byte[1], new byte[1]), open);
    watchFor(45);
    assertThat(progress.blockedSeconds(QUEUES)).isGreaterThan(30);
    assertThat(log.lines).singleElement().asString().contains("behind the open transaction");
  }

  @Test
  void heartbeatsThatStopAreARebalanceIfTheCoordinatorAnswersAndOtherwiseALoss() {
    sim.startReady("a");
    sim.members.clear();
    kafka.rebalance();
    heartbeatsGoOut = false;
    watchFor(10);
    assertThat(contact.isLost()).isFalse();
    assertThat(log.lines).last().asString().contains("waiting for a rebalance");

    kafka.frozenUntil = kafka.now + Duration.ofSeconds(10).toNanos();
    watchFor(9);
    assertThat(contact.isLost()).isTrue();
    heartbeatsGoOut = true;
    watchFor(1);
    assertThat(contact.isLost()).isFalse();
  }
}
