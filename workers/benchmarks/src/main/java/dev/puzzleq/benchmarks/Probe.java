package dev.puzzleq.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;

/** Times round trips with a plain producer and a read-committed consumer. */
final class Probe implements AutoCloseable {
  private final Workload jobs;
  private final String requests;
  private final Producer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> reader;
  private final Map<String, Long> dueAt = new ConcurrentHashMap<>();
  private int next;

  Probe(Bench bench, Topics topics, Workload jobs) {
    this.jobs = jobs;
    requests = topics.requests(jobs.puzzle());
    producer =
        bench.producer(Map.of("linger.ms", 0, "batch.size", 16_384, "compression.type", "none"));
    reader = bench.reader(topics.responses(jobs.puzzle()));
  }

  /**
   * Code that runs once a transaction is compiled only after 5,000 or more of them. Until it is,
   * the slowest round trips are those that a compiler thread kept from a core.
   */
  void warmUp() {
    steady(5000, Duration.ofSeconds(5));
    oneAtATime(Duration.ofMillis(3), Duration.ofSeconds(Integer.getInteger("warmup.seconds", 150)));
  }

  /** All at once, to save time. */
  static void warmUp(Collection<Probe> probes) {
    probes.stream()
        .map(
            probe ->
                CompletableFuture.runAsync(() -> probe.warmUp(), work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  Histogram idle(Duration length) {
    return oneAtATime(Duration.ofMillis(20), length);
  }

  /** The pause is up to half as long again, so as not to fall in step with a timer. */
  void once(Duration pause, Histogram micros) {
    Bench.pause(pause.plusNanos(ThreadLocalRandom.current().nextLong(pause.toNanos() / 2)));
    send(System.nanoTime());
    receiveUntil(dueAt::isEmpty, micros);
  }

  /** The puzzle of the next job, and its op if it has one. */
  String nextKind() {
    return jobs.puzzle()
        + jobs.fields(next).replaceFirst("^(\"op\":\"(\\w+))?.*", " $2").stripTrailing();
  }

  private Histogram oneAtATime(Duration pause, Duration length) {
    var micros = new Histogram(3);
    long start = System.nanoTime();
    do {
      once(pause, micros);
    } while (System.nanoTime() - start < length.toNanos());
    return micros;
  }

  /** Timed from when each job was due, so that a stall counts against every job it held up. */
  Histogram steady(int perSecond, Duration length) {
    var micros = new Histogram(3);
    long start = System.nanoTime();
    CompletableFuture<Void> sender =
        CompletableFuture.runAsync(
            () -> {
              for (long due = start;
                  due - start < length.toNanos();
                  due += 1_000_000_000L / perSecond) {
                Bench.pauseUntil(due);
                send(due);
              }
            });
    receiveUntil(() -> sender.isDone() && dueAt.isEmpty(), micros);
    sender.join();
    return micros;
  }

  private void send(long due) {
    dueAt.put(jobs.reply(next), due);
    Bench.send(producer, requests, null, jobs.key(next), jobs.request(next));
    next++;
  }

  private void receiveUntil(BooleanSupplier done, Histogram micros) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()) {
      Bench.check(Bench.secondsSince(start) < 120, "replies are missing");
      for (ConsumerRecord<byte[], byte[]> reply : reader.poll(Duration.ofMillis(200))) {
        long due =
            requireNonNull(
                dueAt.remove(Workload.plain(reply.value())), "a wrong or repeated reply");
        micros.recordValue((System.nanoTime() - due) / 1000);
      }
    }
  }

  @Override
  public void close() {
    producer.close();
    reader.close();
  }
}
