package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.state.Homes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;

/** The workers and callers of one benchmark of waits, all of which end with it. */
final class Scene implements AutoCloseable {
  final Bench bench;

  /** A well-behaved caller with a reply topic of its own, and patience for any stall. */
  final PuzzleClient client;

  /** For jobs that need a given partition or header. */
  final Producer<byte[], byte[]> producer;

  private final List<Child> workers = new ArrayList<>();

  private Scene(Bench bench) {
    this.bench = bench;
    client =
        PuzzleClient.builder(bench.address)
            .replyTopic(createReplyTopic("healthy"))
            .timeout(Duration.ofMinutes(3))
            .maxInFlight(200_000)
            .build();
    producer = bench.producer(Map.of("linger.ms", 5));
  }

  static Consumer<Bench> of(Consumer<Scene> benchmark) {
    return bench -> {
      try (var scene = new Scene(bench)) {
        benchmark.accept(scene);
      }
    };
  }

  Child worker(String... options) {
    return workerWithHeap(Bench.HEAP, options);
  }

  Child workerWithHeap(String heap, String... options) {
    Child worker = bench.workerOf(Bench.WORKER_JAR, heap, options);
    workers.add(worker);
    System.err.println("  a worker logs to " + worker.logFile());
    return worker;
  }

  static String replyTopic(String name) {
    return Bench.TOPICS.prefix() + ".replies." + name;
  }

  String createReplyTopic(String name) {
    var topic = new NewTopic(replyTopic(name), Bench.PARTITIONS, (short) 1);
    Failures.await(bench.admin.createTopics(List.of(topic)).all());
    return topic.name();
  }

  /** Creates grids of size 100, and returns their names. */
  List<String> createGrids(int count) {
    List<String> names = keys(count);
    names.stream()
        .map(name -> client.grid(name).create(100))
        .toList()
        .forEach(CompletableFuture::join);
    return names;
  }

  /** A thousand removes a second, which keep the workers in a transaction most of the time. */
  Pulse removes(List<String> grids, int n) {
    var random = ThreadLocalRandom.current();
    List<Wallgrid.Remove> removes =
        IntStream.range(0, 9973)
            .mapToObj(unused -> new Wallgrid.Remove(random.nextInt(2, n), random.nextInt(2, n)))
            .toList();
    return new Pulse(client, grids, 1000, job -> removes.get(job % removes.size()));
  }

  static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(Scene::key).toList();
  }

  static String key(int number) {
    return "key-" + number;
  }

  static int partitionOf(String key) {
    return new Homes(Bench.PARTITIONS).of(key.getBytes(UTF_8));
  }

  /** How many offsets of a request partition the workers have not yet committed. */
  long lag(String puzzle, int partition) {
    var requests = new TopicPartition(Bench.TOPICS.requests(puzzle), partition);
    return bench.ends(requests.topic()).getOrDefault(requests, 0L) - committed(puzzle, requests);
  }

  /** Waits until the workers have committed every job that the puzzle's topic holds now. */
  void awaitAnswered(Child worker, String puzzle) {
    IntStream.range(0, Bench.PARTITIONS)
        .forEach(partition -> awaitAnswered(worker, puzzle, partition));
  }

  /** Waits until the workers have committed every job that the partition holds now. */
  void awaitAnswered(Child worker, String puzzle, int partition) {
    producer.flush();
    var requests = new TopicPartition(Bench.TOPICS.requests(puzzle), partition);
    long end = bench.ends(requests.topic()).getOrDefault(requests, 0L);
    worker.await(() -> committed(puzzle, requests) >= end);
  }

  private long committed(String puzzle, TopicPartition requests) {
    var offsets = bench.admin.listConsumerGroupOffsets(Bench.TOPICS.group(puzzle));
    OffsetAndMetadata offset =
        Failures.await(offsets.partitionsToOffsetAndMetadata()).get(requests);
    return offset == null ? 0 : offset.offset();
  }

  /** Waits until that many workers hold equal shares of wallgrid's partitions. */
  void awaitShared(Child worker, int members) {
    worker.await(
        () -> {
          ConsumerGroupDescription group = wallgridGroup();
          return group.groupState() == GroupState.STABLE
              && group.members().size() == members
              && group.members().stream()
                  .map(member -> member.assignment().topicPartitions().size())
                  .allMatch(share -> share == Bench.PARTITIONS / members);
        });
  }

  ConsumerGroupDescription wallgridGroup() {
    var groups = bench.admin.describeConsumerGroups(List.of(Bench.TOPICS.group(Wallgrid.PUZZLE)));
    return Failures.await(groups.all()).values().iterator().next();
  }

  @Override
  public void close() {
    client.close();
    producer.close();
    workers.forEach(Child::close);
  }
}
