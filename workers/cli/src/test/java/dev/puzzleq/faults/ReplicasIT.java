package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three brokers with Kafka's own defaults for new topics. */
@Tag("slow")
class ReplicasIT {
  @TempDir static Path directory;
  private static List<Broker> brokers;

  private final Rig rig =
      new Rig(brokers.stream().map(Broker::address).collect(Collectors.joining(",")));
  private final AdminCluster cluster = new AdminCluster(rig.admin);
  private final String state = rig.topics.state("wallgrid");

  @BeforeAll
  static void start() throws IOException {
    brokers = Broker.three(directory);
    brokers.forEach(Broker::launch);
    brokers.forEach(Broker::awaitUp);
  }

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  @AfterAll
  static void stop() {
    brokers.forEach(Broker::close);
  }

  @Test
  void newTopicsHaveThreeReplicasAndAnOldOneWithTooFewIsNamed() {
    String old = rig.createTopic(rig.topics.requests("dice"), 6, Map.of());
    Program worker = rig.worker();

    assertThat(cluster.describe(state).replicas()).isEqualTo(3);
    assertThat(cluster.describe(state).config())
        .containsEntry("min.insync.replicas", "2")
        .containsEntry("delete.retention.ms", "3600000");
    assertThat(List.of(worker.err(), rig.run("", "status").out()))
        .allSatisfy(said -> assertThat(said).containsOnlyOnce(" has 1 replica").contains(old));
  }

  @Test
  void aLeaderThatMissedADeletionIsRefusedAndAnotherReplicaServes() {
    Program worker = rig.worker(null, "--partitions", "1", "--replication-factor", "3");
    rig.ask("wallgrid", "gone", "{'op':'create','n':5}");
    rig.compactStateEagerly();
    rig.configure(state, "delete.retention.ms", "100");
    int preferred = placement().replicas().get(0).id();
    Broker away = brokers.get(preferred);

    rig.ask("wallgrid", "kept", "{'op':'create','n':5}");
    away.kill();

    rig.ask("wallgrid", "gone", "{'op':'delete'}");
    Wait.forCondition("both other replicas have dropped the tombstone")
        .pollInterval(Duration.ofMillis(500))
        .during(Duration.ofSeconds(5))
        .until(
            () -> {
              rig.ask("wallgrid", "kept", "{'op':'create','n':5,'replace':true}");
              try (Tail tail = rig.newTail(state)) {
                return tail.all().stream()
                    .noneMatch(it -> new String(it.key(), UTF_8).contains("gone"));
              }
            });
    rig.terminate(worker);
    away.start();
    Wait.forCondition("the broker that was away leads")
        .ignoreExceptions()
        .until(
            () -> {
              var partition = Set.of(new TopicPartition(state, 0));
              Failures.await(
                  rig.admin.electLeaders(ElectionType.PREFERRED, partition).partitions());
              return placement().leader().id() == preferred;
            });

    Program refusing = rig.launch(null, "--partitions", "1");
    assertThat(refusing.awaitLog("does not hold the state|ready for jobs").group())
        .startsWith("does");
    assertThat(rig.awaitExit(refusing).status()).isEqualTo(2);
    assertThat(rig.run("", "grids", "--export").err()).contains("does not hold the state");

    away.kill();
    Wait.forCondition("another replica leads")
        .ignoreExceptions()
        .until(() -> placement().leader().id() != preferred);
    rig.worker(null, "--partitions", "1");
    assertThat(rig.ask("wallgrid", "gone", "{'op':'count'}").at("/error/code").asString())
        .isEqualTo("NOT_FOUND");
    away.start();
  }

  /** Each is frozen in turn, since it is not known which of them the gateway asks. */
  @Test
  void aGatewayStaysReadyWhileOneBrokerIsFrozen() {
    Program gateway = rig.closing(Program.start(rig.arguments("gateway", "--http-port=0")));
    var monitor = new Monitor(gateway);
    Wait.until("the gateway is ready", monitor::isReady);
    int logged = gateway.err().length();

    for (Broker broker : brokers) {
      broker.freezeForEightSeconds(() -> {});
      broker.awaitUp();
    }

    assertThat(gateway.err().substring(logged)).doesNotContain("answering 503");
    assertThat(monitor.isReady()).isTrue();
  }

  private TopicPartitionInfo placement() {
    return Failures.await(rig.admin.describeTopics(List.of(state)).allTopicNames())
        .get(state)
        .partitions()
        .get(0);
  }
}
