package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class BrokerFaultsIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private Rig rig;

  private void rigOn(Broker... brokers) {
    rig = new Rig(Stream.of(brokers).map(Broker::address).collect(Collectors.joining(",")));
    Stream.of(brokers).forEach(rig::closing);
  }

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  @Test
  @Tag("slow")
  void absentAtStartThenCrashedAndRestarted() throws IOException {
    Broker broker = Broker.restartable(directory);
    rigOn(broker);
    Program worker = rig.launch("a");
    worker.awaitLog("waiting for Kafka");
    broker.start();
    worker.awaitLog("ready for jobs");
    rig.startTraffic();
    broker.kill();
    broker.start();
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  void crashedBetweenDecidingACommitAndWritingItsMarkers() throws IOException {
    Broker broker = Broker.restartable(directory);
    rigOn(broker.start());
    String topic = rig.createTopic("torn", 20, Map.of());
    var producer = rig.producer(Map.of("transactional.id", "torn"));
    producer.initTransactions();
    producer.beginTransaction();
    Failures.await(producer.send(new ProducerRecord<>(topic, 0, null, new byte[1])));
    producer.commitTransaction();
    Wait.until(
        "the markers are written",
        () ->
            Failures.await(rig.admin.describeTransactions(List.of("torn")).description("torn"))
                    .state()
                == TransactionState.COMPLETE_COMMIT);
    broker.kill();
    dropLastBatch(topic + "-0");
    dropLastBatch("__transaction_state-0");
    broker.start();
    assertThat(rig.tail(topic).awaitCount(1)).hasSize(1);
  }

  private void dropLastBatch(String partition) throws IOException {
    Path segment = directory.resolve("kafka").resolve(partition).resolve("0".repeat(20) + ".log");
    ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(segment));
    int last = 0;
    // Each batch starts with its offset, in 8 bytes, and the length of the rest, in 4.
    for (int at = 0; at < log.limit(); at += 12 + log.getInt(at + 8)) {
      last = at;
    }
    assertThat(last).isPositive();
    Files.write(segment, Arrays.copyOf(log.array(), last));
  }

  @Test
  @Tag("slow")
  void absentForAMinute() throws IOException {
    Broker broker = Broker.restartable(directory);
    rigOn(broker.start());
    Program worker = rig.worker();
    rig.startTraffic();
    broker.kill();
    worker.awaitLog("lost touch with Kafka");
    Wait.forCondition("the worker waits").during(Duration.ofMinutes(1)).until(worker::isAlive);
    broker.start();
    worker.awaitLog("in touch with Kafka again");
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  @Tag("ci")
  void aCommitWhoseAnswerIsLost() throws IOException {
    int hidden = Broker.freePort();
    var proxy = new CommitLosingProxy(hidden);
    Map<String, String> proxied =
        Map.of(
            "listeners",
            "PROXIED://127.0.0.1:" + hidden,
            "advertised.listeners",
            "PROXIED://" + proxy.address(),
            "listener.security.protocol.map",
            "PROXIED:PLAINTEXT");
    rigOn(Broker.single(directory, proxied).start());
    rig.routeWorkersThrough(rig.closing(proxy).address());
    Program worker = rig.worker();
    rig.startTraffic();
    proxy.losing = true;
    worker.awaitLog("wallgrid-0] starting over from the last commit: .*(?i)time");
    proxy.losing = false;
    assertThat(proxy.answersLost).hasPositiveValue();
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  @Tag("slow")
  void aTransactionalIdThatExpiredWhileIdle() throws IOException {
    rigOn(
        Broker.single(
                directory,
                Map.of(
                    "transactional.id.expiration.ms",
                    "2000",
                    "transaction.remove.expired.transaction.cleanup.interval.ms",
                    "500"))
            .start());
    Program worker = rig.worker("a");
    rig.startTraffic();
    rig.checkGuarantees();
    String id = rig.transactionalId(worker);
    Wait.forCondition("the id expires")
        .untilAsserted(
            () ->
                assertThatThrownBy(
                        () -> Failures.await(rig.admin.describeTransactions(List.of(id)).all()))
                    .isInstanceOf(TransactionalIdNotFoundException.class));
    rig.startTraffic();
    rig.checkGuarantees();
  }

  @Test
  @Tag("slow")
  void threeBrokersLosingALeaderAndThenEachCoordinator() throws IOException {
    List<Broker> brokers = Broker.three(directory);
    rigOn(brokers.toArray(Broker[]::new));
    brokers.forEach(Broker::launch);
    brokers.forEach(Broker::awaitUp);
    Program worker = rig.worker("a", "--replication-factor", "3");
    rig.worker("b");
    rig.startTraffic();
    String state = rig.topics.state("wallgrid");
    String group = rig.topics.group("wallgrid");
    String id = rig.transactionalId(worker);
    List<Supplier<Integer>> roles =
        List.of(
            () ->
                Failures.await(rig.admin.describeTopics(List.of(state)).allTopicNames())
                    .get(state)
                    .partitions()
                    .get(0)
                    .leader()
                    .id(),
            () ->
                Failures.await(rig.admin.describeConsumerGroups(List.of(group)).all())
                    .get(group)
                    .coordinator()
                    .id(),
            () ->
                Failures.await(rig.admin.describeTransactions(List.of(id)).description(id))
                    .coordinatorId());
    for (Supplier<Integer> role : roles) {
      int holder = role.get();
      brokers.get(holder).kill();
      Wait.forCondition("another broker takes the role")
          .ignoreExceptions()
          .until(() -> role.get() != holder);
      rig.awaitProgress();
      brokers.get(holder).start();
      Wait.forCondition("every replica is in sync").ignoreExceptions().until(this::allInSync);
    }
    rig.checkGuarantees();
  }

  private boolean allInSync() {
    Set<String> all =
        Failures.await(
            rig.admin
                .listTopics(
                    new org.apache.kafka.clients.admin.ListTopicsOptions().listInternal(true))
                .names());
    return Failures.await(rig.admin.describeTopics(all).allTopicNames()).values().stream()
        .flatMap(topic -> topic.partitions().stream())
        .allMatch(partition -> partition.isr().size() == 3);
  }

  @Test
  @Tag("ci")
  void aKafka39Broker() throws IOException {
    Path jars = Broker.fetchJars("kafka-3.9", directory);
    rigOn(Broker.fromJars(directory, jars).start());
    Program worker = rig.worker("a");
    assertThat(worker.err()).contains("lacks max.decompressed.message.bytes");
    rig.startTraffic();
    rig.faults.killInTransaction(worker);
    rig.worker("b");
    rig.awaitProgress();
    rig.checkGuarantees();
  }
}
