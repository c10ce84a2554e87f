package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Tail;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.RetriableException;
import tools.jackson.databind.JsonNode;

/**
 * Sends grid commands and dice jobs, and reads the replies and the events. Each key keeps to one
 * request partition, which for most is not its home.
 */
final class Traffic implements AutoCloseable {
  private static final int GRIDS = 60;

  final Ledger ledger = new Ledger();
  final Histories histories = new Histories();

  /** The first replies that broke a guarantee, and where they are in Kafka. */
  final List<String> undue = new CopyOnWriteArrayList<>();

  private final Rig deployment;
  private final boolean hasTallies;
  private final String replyTopic;
  private final String eventsTopic;
  private final Producer<byte[], byte[]> producer;
  private final List<GridModel> grids = IntStream.range(0, GRIDS).mapToObj(GridModel::new).toList();
  private final List<Tail> tails;
  private final CompletableFuture<Void> sender;
  private final CompletableFuture<Void> reader;
  private final AtomicReference<Exception> unsent = new AtomicReference<>();
  private volatile int perSecond;
  private volatile int partitions = 6;
  private volatile boolean closed;
  private final long[] tallies = new long[12];
  private int turn;

  /** With a null reply topic, the replies go to the response topics. */
  Traffic(Rig deployment, String replyTopic) {
    hasTallies = deployment.puzzles().contains("tally");
    this.deployment = deployment;
    this.replyTopic = replyTopic;
    eventsTopic = deployment.topics.events("wallgrid");
    producer =
        deployment.producer(
            Map.of(
                "linger.ms",
                5,
                "delivery.timeout.ms",
                600_000,
                "max.block.ms",
                600_000,
                "request.timeout.ms",
                5000));
    tails =
        Stream.concat(
                deployment.puzzles().stream().map(deployment.topics::responses),
                Stream.of(eventsTopic, replyTopic).filter(Objects::nonNull))
            .map(deployment::newTail)
            .toList();
    sender = CompletableFuture.runAsync(this::pace, task -> new Thread(task).start());
    reader = CompletableFuture.runAsync(this::read, task -> new Thread(task).start());
  }

  synchronized void flow(int commandsPerSecond) {
    perSecond = commandsPerSecond;
  }

  /**
   * Call this only when every reply is in: a key that changes partition earlier loses its order.
   */
  void spreadOver(int requestPartitions) {
    partitions = requestPartitions;
  }

  /** So many grid commands, a dice job for every tenth, and perhaps a tally job for every third. */
  synchronized void send(int commands) {
    for (int i = 0; i < commands; i++, turn++) {
      sendTo(turn % GRIDS, grids.get(turn % GRIDS).next());
      if (hasTallies && turn % 3 == 0) {
        addToTally(turn / 3 % tallies.length, turn % 7 - 2);
      }
      if (turn % 10 == 0) {
        int lane = turn / 10 % 6;
        send(
            "dice",
            lane,
            "die" + lane,
            new GridModel.Step(
                "'route':'" + 4 * turn + "X'", "{'x':" + 4 * turn + ",'y':0,'dots':1}"));
      }
    }
  }

  private void addToTally(int tally, int add) {
    boolean refused = tallies[tally] + add < 0;
    tallies[tally] += refused ? 0 : add;
    String outcome = refused ? "INVALID_REQUEST" : "{'total':" + tallies[tally] + "}";
    send("tally", tally % 6, "tally" + tally, new GridModel.Step("'add':" + add, outcome));
  }

  synchronized int commandsSent() {
    return turn;
  }

  synchronized void showEveryGrid() {
    IntStream.range(0, GRIDS).forEach(grid -> sendTo(grid, grids.get(grid).show()));
  }

  private void sendTo(int grid, GridModel.Step step) {
    send("wallgrid", grid % partitions, "grid" + grid, step);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the callback keeps a failure for flush
  private void send(String puzzle, int partition, String key, GridModel.Step step) {
    String job = "{'id':" + ledger.expect(key, step.outcome()) + "," + step.command() + "}";
    var record = deployment.job(puzzle, partition, key, job);
    if (replyTopic != null) {
      record.headers().add(HeaderNames.REPLY_TOPIC, replyTopic.getBytes(UTF_8));
    }
    producer.send(record, (sent, failure) -> unsent.compareAndSet(null, failure));
  }

  void flush() {
    producer.flush();
    assertThat(unsent.get()).as("the test's own producer").isNull();
  }

  /** Whether every reply and event that is committed now has been read. */
  boolean hasReadAll() {
    if (reader.isDone()) {
      reader.join();
    }
    synchronized (tails) {
      return tails.stream().allMatch(Tail::isAtEnd);
    }
  }

  private void pace() {
    while (!closed) {
      synchronized (this) {
        send(perSecond / 100);
      }
      LockSupport.parkNanos(10_000_000);
    }
  }

  private void read() {
    while (!closed) {
      synchronized (tails) {
        tails.forEach(this::read);
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  private void read(Tail tail) {
    try {
      ConsumerRecords<byte[], byte[]> replies;
      int polls = 0;
      do {
        replies = tail.poll();
        replies.forEach(this::enter);
      } while (!replies.isEmpty() && ++polls < 50);
    } catch (RetriableException brokerIsAway) {
      // Read on when it is back.
    }
  }

  private void enter(ConsumerRecord<byte[], byte[]> record) {
    String key = new String(record.key(), UTF_8);
    if (record.topic().equals(eventsTopic)) {
      histories.event(key, record.partition(), Json.parse(record.value()));
      return;
    }
    if (!ledger.knows(key)) {
      return; // another caller's reply
    }
    JsonNode reply = Json.parse(record.value());
    if (reply.get("puzzle").asString().equals("wallgrid")) {
      histories.reply(key, reply);
    }
    if (!ledger.receive(key, reply) && undue.size() < 10) {
      undue.add(
          "%s-%d@%d %s %s"
              .formatted(record.topic(), record.partition(), record.offset(), key, reply));
    }
  }

  @Override
  public void close() {
    closed = true;
    CompletableFuture.allOf(sender, reader).join();
  }
}
