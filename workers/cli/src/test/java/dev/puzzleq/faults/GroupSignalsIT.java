package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The log and {@code /health/ready} tell the truth about a worker's place in its group. A plain
 * consumer plays the other member, because the test decides when it polls.
 */
class GroupSignalsIT {
  private static final String[] WALLGRID_ONLY = {"--puzzles", "wallgrid"};
  private static final Map<String, Object> CLASSIC =
      Map.of(
          "partition.assignment.strategy",
          CooperativeStickyAssignor.class.getName(),
          "heartbeat.interval.ms",
          200);

  private final Rig rig = new Rig();
  private final String requests = rig.topics.requests("wallgrid");

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  /** In the first round of a cooperative rebalance the newcomer is a member, and has nothing. */
  @Test
  @Tag("slow")
  void aNewcomerIsNotReadyWhileItsPartitionsAreStillBeingGivenUp() {
    rig.createTopic(requests, 6, Map.of());
    rig.monitorWorkers();
    Consumer<byte[], byte[]> owner = member(CLASSIC);
    owner.subscribe(List.of(requests));
    pollUntil(owner, "the other member has every partition", () -> owner.assignment().size() == 6);

    Program worker = rig.launch(null, WALLGRID_ONLY);
    Monitor monitor = rig.monitor(worker);
    var probed = new AtomicBoolean();
    owner.subscribe(
        List.of(requests),
        onRevoked(
            () -> {
              if (!probed.getAndSet(true)) {
                Wait.forCondition("the worker stays unready")
                    .during(Duration.ofSeconds(3))
                    .failFast("ready with no partition", monitor::isReady)
                    .until(worker::isAlive);
              }
            }));
    pollUntil(owner, "the worker is ready", () -> probed.get() && monitor.isReady());
    assertThat(rig.members()).allMatch(member -> member.assignment().topicPartitions().size() == 3);
  }

  @Test
  void aSpareWorkerIsReadyAndNoFirstJoinIsLoggedAsATrouble() {
    rig.monitorWorkers();
    Program first = rig.worker("a", "--puzzles", "wallgrid", "--partitions", "1");
    Program spare = rig.worker(null, WALLGRID_ONLY);
    Wait.until(
        "both are ready", () -> rig.monitor(first).isReady() && rig.monitor(spare).isReady());
    assertThat(rig.members()).hasSize(2);
    assertThat(first.err() + spare.err())
        .doesNotContain("dropped", "lost touch", "WARN  [wallgrid-0]");
  }

  @Test
  @Tag("slow")
  void aLongRebalanceIsLoggedAsARebalance() {
    Program worker = rig.worker(null, WALLGRID_ONLY);
    Consumer<byte[], byte[]> dawdler = member(CLASSIC);
    dawdler.subscribe(List.of(requests));
    pollUntil(dawdler, "the other member has its share", () -> dawdler.assignment().size() == 3);

    // The rebalance that this third member starts cannot end until the dawdler polls again.
    Consumer<byte[], byte[]> third = member(CLASSIC);
    third.subscribe(List.of(requests));
    pollUntil(
        third, "a rebalance begins", () -> group().groupState() == GroupState.PREPARING_REBALANCE);
    int logged = worker.err().length();
    Wait.until(
        "the worker says what it waits for",
        () -> worker.err().substring(logged).matches("(?s).*(rebalanc|lost touch).*"));
    Wait.forCondition("the rebalance outlasts the worker's session")
        .during(Duration.ofSeconds(3))
        .until(() -> group().groupState() == GroupState.PREPARING_REBALANCE);
    assertThat(worker.err()).doesNotContain("lost touch", "dropped");
  }

  /** A group has the protocol of its first member, and takes classic members under KIP-848 too. */
  @Test
  @Tag("slow")
  void aRestartInAKip848GroupIsNotBlamedOnARival() {
    Consumer<byte[], byte[]> modern = member(Map.of("group.protocol", "consumer"));
    modern.subscribe(List.of(rig.createReplyTopic("unrelated")));
    pollUntil(modern, "the other member has joined", () -> !modern.assignment().isEmpty());
    Program worker = rig.worker("a", WALLGRID_ONLY);
    assertThat(group().type()).isEqualTo(GroupType.CONSUMER);
    rig.kill(worker);
    Program restarted = rig.worker("a", WALLGRID_ONLY);
    assertThat(rig.ask("wallgrid", "g", "{'op':'create','n':3}").has("result")).isTrue();
    assertThat(worker.err() + restarted.err()).doesNotContain("instance id", "dropped");
  }

  private ConsumerGroupDescription group() {
    String group = rig.topics.group("wallgrid");
    return Failures.await(rig.admin.describeConsumerGroups(List.of(group)).all()).get(group);
  }

  private Consumer<byte[], byte[]> member(Map<String, Object> settings) {
    var config = new HashMap<>(settings);
    config.put("bootstrap.servers", rig.address);
    config.put("group.id", rig.topics.group("wallgrid"));
    config.put("enable.auto.commit", false);
    var bytes = new ByteArrayDeserializer();
    var consumer = new KafkaConsumer<>(config, bytes, bytes);
    rig.closing(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    return consumer;
  }

  private static void pollUntil(Consumer<?, ?> member, String what, Callable<Boolean> condition) {
    Wait.until(what, () -> member.poll(Duration.ofMillis(20)).isEmpty() && condition.call());
  }

  private static ConsumerRebalanceListener onRevoked(Runnable action) {
    return new ConsumerRebalanceListener() {
      @Override
      public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        action.run();
      }

      @Override
      public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
    };
  }
}
