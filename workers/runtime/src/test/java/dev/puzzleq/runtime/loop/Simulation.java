package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Message;
import dev.puzzleq.contracts.internal.Value;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.ReplyTopics;
import dev.puzzleq.runtime.state.DerivedCache;
import dev.puzzleq.runtime.state.Entries;
import dev.puzzleq.runtime.state.Homes;
import dev.puzzleq.runtime.state.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Real loops over a fake broker, stepped in a seeded order on one thread. */
final class Simulation {
  static final Topics TOPICS = new Topics("sim");
  static final String REQUESTS = TOPICS.requests("tally");
  static final String RESPONSES = TOPICS.responses("tally");
  static final String STATE = TOPICS.state("tally");
  static final int BATCH_BYTES = 4000;

  /** Thrown through a loop in place of {@code kill -9}. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  record Member(String name, Loop loop, FakeConsumer consumer) {}

  final FakeKafka kafka = new FakeKafka();
  final MeterRegistry registry = new SimpleMeterRegistry();
  final List<Member> members = new ArrayList<>();
  final Random random;
  Member running;

  private final Map<String, List<String>> expected = new TreeMap<>();
  private final Map<String, Integer> tallies = new HashMap<>();

  Simulation(long seed) {
    random = new Random(seed);
  }

  /** Counts a key's jobs, in its entries and in a derived copy, before it does as the job says. */
  private final class Tally implements Handler.Stateful {
    @Override
    public Message handle(Value request, Supplier<Entries> source) {
      Entries entries = source.get();
      int stored = entries.get(1) == null ? 0 : ByteBuffer.wrap(entries.get(1)).getInt();
      int tally =
          entries
              .derived(AtomicInteger.class, 1, () -> new AtomicInteger(stored))
              .incrementAndGet();
      entries.put(0, new byte[0]);
      entries.put(1, ByteBuffer.allocate(4).putInt(tally).array());
      String op = request.get("op").asString();
      switch (op) {
        case "reject" -> throw new Rejection(ErrorCode.INVALID_REQUEST, "as asked");
        case "throw" -> throw new IllegalStateException("as asked");
        case "clear" -> entries.clear();
        case "slow" -> kafka.pass(Duration.ofSeconds(15));
        default -> {}
      }
      return out ->
          out.put("tally", tally).put("padding", op.equals("large") ? "x".repeat(BATCH_BYTES) : "");
    }

    @Override
    public String puzzle() {
      return "tally";
    }

    @Override
    public long footprint(byte[] header) {
      return 4;
    }

    @Override
    public String noun() {
      return "tallies";
    }
  }

  Member start(String name) {
    var handler = new Tally();
    var cache = new DerivedCache(2);
    // Two homes of three partitions: the third is as one added later.
    var state =
        new StateAccess(
            STATE,
            new Homes(2),
            "tallies",
            () -> new Store(cache, handler::footprint, 1 << 20),
            new FakeConsumer(kafka, name));
    var consumer = new FakeConsumer(kafka, name);
    var wiring =
        new Wiring(
            handler,
            TOPICS,
            new ReplyTopics(TOPICS, List.of()),
            consumer,
            () -> new FakeProducer(kafka, name),
            kafka,
            state,
            new Meters(registry, handler, 0),
            BATCH_BYTES,
            () -> kafka.now);
    var member = new Member(name, new Loop(wiring), consumer);
    members.add(member);
    return member;
  }

  /** Key k goes to partition k modulo 3, which is mostly not its home. */
  void send(int key, String op) {
    List<String> replies = expected.computeIfAbsent("k" + key, unused -> new ArrayList<>());
    String value = "{\"id\":" + replies.size() + ",\"op\":\"" + op + "\"}";
    kafka.append(
        new ProducerRecord<>(
            REQUESTS,
            key % FakeKafka.PARTITIONS,
            ("k" + key).getBytes(UTF_8),
            value.getBytes(UTF_8)),
        null);
    boolean fails = op.equals("reject") || op.equals("throw");
    replies.add(
        replies.size() + ":" + (fails ? "error" : tallies.merge("k" + key, 1, Integer::sum)));
    if (op.equals("clear")) {
      tallies.remove("k" + key);
    }
  }

  void sendSome(int jobs) {
    for (int i = 0; i < jobs; i++) {
      send(
          random.nextInt(6),
          List.of("add", "add", "add", "add", "add", "reject", "throw", "clear")
              .get(random.nextInt(8)));
    }
  }

  void step(Member member) {
    Member interrupted = running;
    running = member;
    try {
      member.loop().step();
    } catch (Killed killed) {
      members.remove(member);
    } finally {
      running = interrupted;
    }
  }

  void step(int times) {
    for (int i = 0; i < times; i++) {
      step(members.get(random.nextInt(members.size())));
    }
  }

  void runUntilLagIsZero() {
    for (int steps = 0; !lagIsZero(); steps++) {
      assertThat(steps).as("steps taken for lag to return to 0").isLessThan(20_000);
      step(1);
    }
  }

  private boolean lagIsZero() {
    return IntStream.range(0, FakeKafka.PARTITIONS)
        .mapToObj(number -> new TopicPartition(REQUESTS, number))
        .allMatch(
            partition ->
                kafka.offsets.getOrDefault(partition, new OffsetAndMetadata(0)).offset()
                    == kafka.log(partition).size());
  }

  /** One reply for each job, in order for each key, with the results of a sequential run. */
  void checkGuarantees(String story) {
    runUntilLagIsZero();
    var actual = new TreeMap<String, List<String>>();
    for (ProducerRecord<byte[], byte[]> record : kafka.committed(RESPONSES)) {
      Value reply = JsonIn.read(record.value()).root();
      String outcome =
          reply.has("error") ? "error" : String.valueOf(reply.get("result").get("tally").asInt());
      actual
          .computeIfAbsent(new String(record.key(), UTF_8), unused -> new ArrayList<>())
          .add(reply.get("id").asInt() + ":" + outcome);
    }
    assertThat(actual).as(story).isEqualTo(expected);
  }
}
