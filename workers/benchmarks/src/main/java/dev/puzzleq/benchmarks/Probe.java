package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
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
  private final Producer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> reader;
  private final Map<String, Long> dueAt = new ConcurrentHashMap<>();
  private int next;

  Probe(Bench bench, Workload jobs) {
    this.jobs = jobs;
    producer =
        bench.producer(Map.of("linger.ms", 0, "batch.size", 16_384, "compression.type", "none"));
    reader = bench.reader(Bench.TOPICS.responses(jobs.puzzle()));
  }

  /** One job at a time, 20 to 30 ms after the last reply so as not to fall in step with a timer. */
  Histogram idle(Duration length) {
    var micros = new Histogram(3);
    long start = System.nanoTime();
    do {
      Bench.pause(Duration.ofNanos(ThreadLocalRandom.current().nextLong(20_000_000, 30_000_000)));
      send(System.nanoTime());
      receiveUntil(dueAt::isEmpty, micros);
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
    Bench.send(producer, jobs.puzzle(), null, jobs.key(next), jobs.request(next));
    next++;
  }

  private void receiveUntil(BooleanSupplier done, Histogram micros) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()) {
      Bench.check(Bench.secondsSince(start) < 120, "replies are missing");
      for (ConsumerRecord<byte[], byte[]> reply : reader.poll(Duration.ofMillis(200))) {
        long due =
            requireNonNull(
                dueAt.remove(new String(reply.value(), UTF_8)), "a wrong or repeated reply");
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
