package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.WorkerSettings;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.cluster.TopicSetup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The broker that all engines share, and plain clients of it. */
final class Bench implements AutoCloseable {
  static final Path OUTPUT = Path.of("workers/benchmarks/target");
  static final String HEAP = "-Xmx512m";
  static final int PARTITIONS = WorkerSettings.DEFAULT_PARTITIONS;
  static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);

  /** Another build's jar, which every worker then runs in place of this build. */
  static final @Nullable String WORKER_JAR = System.getProperty("worker.jar");

  /** Another build's jar, to compare this build with. */
  static final @Nullable String BASELINE_JAR = System.getProperty("baseline.jar");

  /** The worker option that turns compression on. */
  static final String LZ4 = "--command-config=workers/benchmarks/lz4.properties";

  final Child broker;
  final String address;
  final Admin admin;

  private final List<Entrant> entrants = new ArrayList<>();

  /** Stops the broker when it closes. */
  Bench(Child broker, String address) {
    this.broker = broker;
    this.address = address;
    admin = Admin.create(Map.of("bootstrap.servers", address));
  }

  static Bench onOneBroker() {
    Child broker = Child.java("-Xmx1g", BrokerMain.class).awaitReady();
    return new Bench(broker, broker.log().replaceFirst("(?s).*ready for jobs at (\\S+).*", "$1"));
  }

  Child worker(String... options) {
    return workerOf(WORKER_JAR, options);
  }

  Child workerOf(@Nullable String jar, String... options) {
    return Child.puzzleq(jar, HEAP, workerCommand(options));
  }

  /** It also serves the puzzles among the benchmarks' classes, loaded as a user's are. */
  Child workerWithOwnPuzzles(String... options) {
    return Child.puzzleq(
        WORKER_JAR,
        HEAP,
        Map.of("PUZZLEQ_CLASSPATH", OUTPUT.resolve("classes").toString()),
        workerCommand(options));
  }

  private String[] workerCommand(String... options) {
    return Stream.concat(Stream.of("worker", "--bootstrap-server", address), Stream.of(options))
        .toArray(String[]::new);
  }

  /** Starts an engine, which runs until the next reset. */
  Entrant enter(String label, Engine engine, String puzzle) {
    var topics = new Topics("entrant-" + entrants.size());
    new TopicSetup(admin, PARTITIONS, Optional.empty())
        .createAndCheck(TopicPlan.all(topics, Puzzles.all()));
    var entrant = new Entrant(label, engine, topics, engine.start(this, topics, puzzle));
    entrants.add(entrant);
    return entrant;
  }

  /** This build, and the baseline if there is one. */
  static List<Engine> builds() {
    return BASELINE_JAR == null
        ? List.of(Engine.PUZZLEQ)
        : List.of(Engine.PUZZLEQ, Engine.BASELINE);
  }

  void stopEntrants() {
    entrants.forEach(entrant -> entrant.child().close());
    entrants.clear();
  }

  /** Leaves no engine, topic or group. */
  void reset() {
    stopEntrants();
    Set<String> doomed = Failures.await(admin.listTopics().names());
    Failures.await(admin.deleteTopics(doomed).all());
    broker.await(() -> Collections.disjoint(Failures.await(admin.listTopics().names()), doomed));
    for (var group : Failures.await(admin.listGroups().all())) {
      // A member that was killed, or did not leave, holds its group until its session ends.
      broker.await(
          () ->
              admin
                  .deleteConsumerGroups(List.of(group.groupId()))
                  .all()
                  .toCompletionStage()
                  .handle(
                      (done, failure) ->
                          failure == null || Failures.has(failure, GroupIdNotFoundException.class))
                  .toCompletableFuture()
                  .join());
    }
  }

  Producer<byte[], byte[]> producer(Map<String, ?> settings) {
    var config =
        new HashMap<String, Object>(
            Map.of(
                "bootstrap.servers",
                address,
                "compression.type",
                "lz4",
                "batch.size",
                256 * 1024,
                "linger.ms",
                100));
    config.put("max.in.flight.requests.per.connection", 1);
    config.putAll(settings);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Reads committed records from the start of a topic. */
  KafkaConsumer<byte[], byte[]> reader(String topic) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            address,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            10_000);
    var reader =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    reader.assign(partitions(topic));
    return reader;
  }

  /** With the records of open transactions counted in. */
  Map<TopicPartition, Long> ends(String topic) {
    Map<TopicPartition, OffsetSpec> latest =
        partitions(topic).stream()
            .collect(Collectors.toMap(partition -> partition, unused -> OffsetSpec.latest()));
    return Failures.await(admin.listOffsets(latest).all()).entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, end -> end.getValue().offset()));
  }

  /** How many offsets a topic has used. */
  long size(String topic) {
    return ends(topic).values().stream().mapToLong(end -> end).sum();
  }

  long committed(String group) {
    return Failures.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  private static List<TopicPartition> partitions(String topic) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(partition -> new TopicPartition(topic, partition))
        .toList();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a job that was not sent shows as a missing reply
  static void send(
      Producer<byte[], byte[]> producer,
      String topic,
      @Nullable Integer partition,
      String key,
      String json,
      Header... headers) {
    producer.send(
        new ProducerRecord<>(
            topic, partition, key.getBytes(UTF_8), json.getBytes(UTF_8), List.of(headers)));
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  static void pause(Duration time) {
    pauseUntil(System.nanoTime() + time.toNanos());
  }

  static void pauseUntil(long nanoTime) {
    while (nanoTime - System.nanoTime() > 0) {
      LockSupport.parkNanos(nanoTime - System.nanoTime());
    }
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  @Override
  public void close() {
    admin.close();
    broker.close();
  }
}
