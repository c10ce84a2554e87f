package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.ProgressWatch;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a worker notices with no job to show it, each within a minute. */
class WatchTest {

  @RegisterExtension final Logged log = new Logged();

  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private final ProgressWatch progress =
      new ProgressWatch(kafka.cluster, Simulation.TOPICS, Tally.PUZZLE, () -> kafka.now);

  private void watchFor(int seconds) {
    for (int i = 0; i < seconds; i++) {

      progress.look();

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
    sim.startReady("a");
    log.lines.clear();
    kafka.configs.put(topic, Map.of("cleanup.policy", policy));
    watchFor(30);
    assertThat(sim.unsafeTopics).containsExactly(topic);
    assertThat(log.lines)
        .filteredOn(line -> line.contains(topic + " has cleanup.policy=" + policy))
        .hasSize(1);

    kafka.configs.clear();
    watchFor(30);
    assertThat(sim.unsafeTopics).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStateTopicThatIsGoneStopsTheWorker(boolean madeAgain) {
    sim.startReady("a");
    kafka.topics.remove(Simulation.STATE);
    if (madeAgain) {
      kafka.create(Simulation.STATE);
    }
    assertThatThrownBy(() -> watchFor(50))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("was deleted");
  }

  @Test
  void aPartitionThatGetsNowhereIsStuckWhateverTheCauseAndABusyOneIsNot() {
    watchFor(10);
    sim.callers.send(0, "add");
    watchFor(45);
    assertThat(progress.longestSeconds(false)).isGreaterThan(30);
    assertThat(progress.longestSeconds(true)).isZero();
    assertThat(log.lines).singleElement().asString().contains(Simulation.REQUESTS + "-0");

    sim.start("a");
    for (int i = 0; i < 30; i++) {
      sim.sendSome(5);
      watchFor(1);
    }
    assertThat(progress.longestSeconds(false)).isZero();
  }

  @Test
  void aProducersOpenTransactionIsNamedAsWhatBlocks() {
    var open = new FakeKafka.Transaction();
    kafka.append(new ProducerRecord<>(Simulation.REQUESTS, 1, new byte[1], new byte[1]), open);
    watchFor(45);
    assertThat(progress.longestSeconds(true)).isGreaterThan(30);
    assertThat(log.lines).singleElement().asString().contains("behind the open transaction");
  }

  @Test
  void aWorkerIsNotReadyWhileTheCoordinatorIsSilent() {
    Loop loop = sim.startReady("a").loop();

    kafka.frozenUntil = kafka.now + Duration.ofSeconds(15).toNanos();
    watchFor(12);
    assertThat(loop.isReady()).isFalse();
    assertThat(log.lines).last().asString().contains("lost touch with Kafka");

    watchFor(10);
    assertThat(loop.isReady()).isTrue();
    assertThat(log.lines).last().asString().contains("in touch with Kafka again");
  }
}
