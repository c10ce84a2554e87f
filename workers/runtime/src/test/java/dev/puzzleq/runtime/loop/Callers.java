package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.JsonIn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends the simulation's jobs, and knows the replies that running each once, in order, gives. */
final class Callers {
  /** A job that was sent. Its id is its place among the jobs of its key. */
  record Sent(int key, int id, ProducerRecord<byte[], byte[]> record, String outcome, long at) {}

  private static final List<String> USUAL =
      List.of("add", "add", "add", "add", "add to some", "fail: reject", "fail: throw", "clear");

  /** JSON that follows the op in each job, from its comma on. */
  String moreFields = "";

  private final FakeKafka kafka;
  private final boolean stateful;
  private final Map<String, List<String>> expected = new TreeMap<>();
  private final Map<Integer, Integer> tallies = new HashMap<>();

  /** Jobs with an idempotency key whose callers have given up waiting, and will send them again. */
  private final Queue<Sent> timedOut = new ArrayDeque<>();

  /** The replies to jobs with no key, which may come in any order. */
  private final List<String> expectedWithNoKey = new ArrayList<>();

  Callers(FakeKafka kafka, boolean stateful) {
    this.kafka = kafka;
    this.stateful = stateful;
  }

  static int homeOf(int key) {
    return Simulation.HOMES.homeOf(("k" + key).getBytes(UTF_8));
  }

  /** The first key that is sent to this partition and has its home there too. */
  static int keyAtHomeOn(int partition) {
    return IntStream.iterate(partition, key -> key + FakeKafka.PARTITIONS)
        .filter(key -> homeOf(key) == partition)
        .findFirst()
        .orElseThrow();
  }

  /** Key k goes to partition k modulo 3, which is mostly not its home. Headers come in pairs. */
  Sent send(int key, String op, String... headers) {
    if (op.startsWith("fail")
        || (op.equals("add to some") && stateful && !tallies.containsKey(key))) {
      return sendExpecting("error", key, op, headers);
    }
    int tally = stateful ? tallies.merge(key, 1, Integer::sum) : 1;
    if (op.equals("clear")) {
      tallies.remove(key);
    }
    return sendExpecting(String.valueOf(tally), key, op, headers);
  }

  /** Sends a job that must change nothing. */
  Sent sendExpecting(String outcome, int key, String op, String... headers) {
    int id = expected.getOrDefault("k" + key, List.of()).size();
    var record = record(key % FakeKafka.PARTITIONS, ("k" + key).getBytes(UTF_8), id, op, headers);
    return sendAgain(new Sent(key, id, record, outcome, 0));
  }

  /** Sends a job with no key to partition 0. */
  Sent sendWithNoKey(String outcome, String op, String... headers) {
    int id = expectedWithNoKey.size();
    var record = record(0, null, id, op, headers);
    kafka.append(record, null);
    expectedWithNoKey.add(id + ":" + outcome);
    return new Sent(-1, id, record, outcome, kafka.now);
  }

  private ProducerRecord<byte[], byte[]> record(
      int partition, byte[] key, int id, String op, String... headers) {
    String value = "{\"id\":" + id + ",\"op\":\"" + op + "\"" + moreFields + "}";
    var record = new ProducerRecord<>(Simulation.REQUESTS, partition, key, value.getBytes(UTF_8));
    for (int i = 0; i < headers.length; i += 2) {
      record.headers().add(headers[i], headers[i + 1].getBytes(UTF_8));
    }
    return record;
  }

  /** Sends the same bytes, and expects the same reply. */
  Sent sendAgain(Sent job) {
    kafka.append(job.record(), null);
    expected
        .computeIfAbsent("k" + job.key(), unused -> new ArrayList<>())
        .add(job.id() + ":" + job.outcome());
    return new Sent(job.key(), job.id(), job.record(), job.outcome(), kafka.now);
  }

  /**
   * No caller waits for a reply before its next job. One job in four has an idempotency key and
   * times out, so that its retry comes behind later jobs for its key.
   */
  void sendSome(int jobs, Random random) {
    for (int i = 0; i < jobs; i++) {
      int key = random.nextInt(6);
      String op = USUAL.get(random.nextInt(USUAL.size()));
      if (random.nextInt(4) == 0) {
        timedOut.add(send(key, op, HeaderNames.IDEMPOTENCY_KEY, "i" + random.nextLong()));
      } else {
        send(key, op);
      }
      if (!timedOut.isEmpty() && random.nextInt(4) == 0) {
        Sent job = timedOut.remove();
        if (kafka.now - job.at() <= Simulation.WINDOW.toNanos()) { // a later copy is a new job
          sendAgain(job);
        }
      }
    }
  }

  /** The committed replies on all topics, in the order of their commits. */
  Stream<FakeKafka.Slot> replies() {
    return Stream.concat(
            Stream.of(Simulation.RESPONSES),
            kafka.topics.keySet().stream().filter(topic -> topic.startsWith("replies.")))
        .flatMap(topic -> kafka.committed(topic).stream())
        .sorted(Comparator.comparingLong(slot -> slot.transaction().ended));
  }

  Optional<FakeKafka.Slot> replyTo(Sent job) {
    return replies()
        .filter(
            slot ->
                Arrays.equals(slot.record().key(), job.record().key())
                    && body(slot).get("id").asInt() == job.id())
        .findFirst();
  }

  static Value body(FakeKafka.Slot reply) {
    return JsonIn.read(reply.record().value()).root();
  }

  /** One reply for each job, in order for each key, with the results of a sequential run. */
  void checkReplies(String story) {
    var actual = new TreeMap<String, List<String>>();
    var withNoKey = new ArrayList<String>();
    for (FakeKafka.Slot slot : replies().toList()) {
      Value reply = body(slot);
      String outcome =
          reply.has("error") ? "error" : String.valueOf(reply.get("result").get("tally").asInt());
      byte[] key = slot.record().key();
      List<String> replies =
          key == null
              ? withNoKey
              : actual.computeIfAbsent(new String(key, UTF_8), unused -> new ArrayList<>());
      replies.add(reply.get("id").asInt() + ":" + outcome);
    }
    assertThat(withNoKey).as(story).containsExactlyInAnyOrderElementsOf(expectedWithNoKey);
    assertThat(actual).as(story).isEqualTo(expected);
  }

  /**
   * Each change takes the next version of its key, and a key that is made again a higher one than
   * ever. The events lead through the same versions, and alone give each key's tally.
   */
  void checkVersionsAndEvents(String story) {
    var versions = new HashMap<String, Long>();
    var answered = new HashMap<String, Long>();
    for (FakeKafka.Slot slot : replies().filter(it -> body(it).has("result")).toList()) {
      String key = new String(slot.record().key(), UTF_8);
      Value reply = body(slot);
      long version = reply.has("version") ? reply.get("version").asLong() : 0;
      Long first = answered.putIfAbsent(key + ":" + reply.get("id").asInt(), version);
      if (first != null) {
        assertThat(version).as("%s: a replay's version", story).isEqualTo(first);
      } else if (version > 0) {
        long last = requireNonNullElse(versions.put(key, version), 0L);
        boolean isNew = reply.get("result").get("tally").asInt() == 1;
        assertThat(version).as(story).isBetween(last + 1, isNew ? Long.MAX_VALUE : last + 1);
      }
    }

    var followed = new HashMap<String, Long>();
    var rebuilt = new HashMap<Integer, Integer>();
    for (FakeKafka.Slot slot : kafka.committed(Simulation.EVENTS)) {
      String key = new String(slot.record().key(), UTF_8);
      Value event = body(slot);
      Long last = followed.put(key, event.get("version").asLong());
      if (event.has("previous")) {
        assertThat(event.get("previous").asLong()).as(story).isEqualTo(last);
      }
      int number = Integer.parseInt(key.substring(1));
      rebuilt.merge(number, event.get("by").asInt(), Integer::sum);
      if (List.of("clear", "delete").contains(event.get("op").asString())) {
        rebuilt.remove(number);
      }
    }
    assertThat(followed).as(story).isEqualTo(versions);
    assertThat(rebuilt).as(story).isEqualTo(tallies);
  }
}
