package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.jspecify.annotations.Nullable;

/**
 * Whether valid jobs with a healthy reply topic are all answered while the broker is slow. A worker
 * that blames the reply topic sends its refusals to the response topic, so both topics are read.
 */
final class SlowBroker {
  private static final String REFUSED = "jobs refused";
  private static final int FREEZES = 3;
  private static final Duration FROZEN = Duration.ofSeconds(8);
  private static final Duration THAWED = Duration.ofSeconds(3);
  private static final double QUOTA_BYTES = 1e6;
  private static final int SHOWS = 1500;

  private record Reply(long nanoTime, int bytes) {}

  private record Tally(List<Reply> answered, int refused) {}

  private SlowBroker() {}

  static void frozen(Scene scene) {
    Child worker = scene.worker().awaitReady();
    String replies = scene.createReplyTopic("steady");
    int jobs = sendSteadily(scene, replies, THAWED);
    for (int freeze = 0; freeze < FREEZES; freeze++) {
      // The worst moment to freeze is between the worker's fetch and its send. To meet it every
      // time, the worker is held while its waiting fetch brings a few jobs.
      scene.awaitAnswered(worker, Ninja.PUZZLE);
      worker.freeze();
      jobs += sendSteadily(scene, replies, Duration.ofMillis(100));
      scene.producer.flush();
      scene.bench.broker.freeze();
      worker.thaw();
      jobs += sendSteadily(scene, replies, FROZEN);
      scene.bench.broker.thaw();
      jobs += sendSteadily(scene, replies, THAWED);
    }
    Tally tally = collect(scene, worker, Ninja.PUZZLE, replies, jobs);

    Figures figures = figuresOf(tally);
    figures.print("1,000 jobs a second, with the broker frozen three times for 8 s");
    figures.printLimit(REFUSED, 0);
  }

  /** Sends a tiny job every millisecond, and returns how many it sent. */
  private static int sendSteadily(Scene scene, String replies, Duration length) {
    int jobs = (int) length.toMillis();
    long start = System.nanoTime();
    for (int job = 0; job < jobs; job++) {
      Bench.pauseUntil(start + job * 1_000_000L);
      send(scene.producer, Ninja.PUZZLE, Scene.key(job), "{\"n\":2,\"guards\":[]}", replies);
    }
    return jobs;
  }

  /** The worker does not compress here, so that the quota counts the bytes that the caller gets. */
  static void throttled(Scene scene) {
    Child worker = scene.worker(Bench.UNCOMPRESSED).awaitReady();
    String replies = scene.createReplyTopic("large");
    List<String> grids = Scene.keys(30);
    grids.forEach(grid -> scene.client.grid(grid).create(170).join());
    setQuota(scene.bench, QUOTA_BYTES);
    IntStream.range(0, SHOWS)
        .mapToObj(job -> grids.get(job % grids.size()))
        .forEach(grid -> send(scene.producer, Wallgrid.PUZZLE, grid, "{\"op\":\"show\"}", replies));
    Tally tally = collect(scene, worker, Wallgrid.PUZZLE, replies, SHOWS);
    setQuota(scene.bench, null);

    Figures figures = figuresOf(tally);
    if (tally.refused() == 0) {
      figures.add("rate reached, % of the quota", 100 * steadyRate(tally.answered()) / QUOTA_BYTES);
    }
    figures.print("1,500 replies of 29 KB under a produce quota of 1 MB/s");
    figures.printLimit(REFUSED, 0);
  }

  /**
   * Bytes a second, without the first third of the replies: the broker lets ten seconds' worth of a
   * quota through at once.
   */
  private static double steadyRate(List<Reply> replies) {
    long start = replies.get(replies.size() / 3).nanoTime();
    long end = replies.get(replies.size() - 1).nanoTime();
    long bytes =
        replies.stream().filter(reply -> reply.nanoTime() > start).mapToLong(Reply::bytes).sum();
    return bytes * 1e9 / (end - start);
  }

  /** Gives each client id a quota of its own, or with null takes it away. */
  private static void setQuota(Bench bench, @Nullable Double bytesPerSecond) {
    var anyClient =
        new ClientQuotaEntity(Collections.singletonMap(ClientQuotaEntity.CLIENT_ID, null));
    var quota = new ClientQuotaAlteration.Op("producer_byte_rate", bytesPerSecond);
    var change = new ClientQuotaAlteration(anyClient, List.of(quota));
    Failures.await(bench.admin.alterClientQuotas(List.of(change)).all());
  }

  private static void send(
      Producer<byte[], byte[]> producer, String puzzle, String key, String json, String replies) {
    var replyTopic = new RecordHeader(HeaderNames.REPLY_TOPIC, replies.getBytes(UTF_8));
    Bench.send(producer, Bench.TOPICS.requests(puzzle), null, key, json, replyTopic);
  }

  /** Reads until every job has been answered or refused. */
  private static Tally collect(Scene scene, Child worker, String puzzle, String replies, int jobs) {
    var answered = new ArrayList<Reply>();
    int refused = 0;
    try (KafkaConsumer<byte[], byte[]> reader = scene.bench.reader(replies)) {
      var both = new ArrayList<>(reader.assignment());
      both.addAll(scene.bench.ends(Bench.TOPICS.responses(puzzle)).keySet());
      reader.assign(both);
      long start = System.nanoTime();
      while (answered.size() + refused < jobs) {
        Bench.check(
            Bench.secondsSince(start) < 300, "replies are missing; see " + worker.logFile());
        for (ConsumerRecord<byte[], byte[]> reply : reader.poll(Duration.ofMillis(100))) {
          if (new String(reply.value(), UTF_8).contains("\"status\":\"ok\"")) {
            answered.add(new Reply(System.nanoTime(), reply.value().length));
          } else {
            refused++;
          }
        }
      }
    }
    return new Tally(answered, refused);
  }

  private static Figures figuresOf(Tally tally) {
    var figures = new Figures();
    figures.add("jobs answered", tally.answered().size());
    figures.add(REFUSED, tally.refused());
    return figures;
  }
}
