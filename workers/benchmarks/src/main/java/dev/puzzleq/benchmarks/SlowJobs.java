package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Ninja;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Slow ninja jobs with no key, all on one partition, and a quick job behind them. */
final class SlowJobs {
  private static final int JOBS = 60;
  private static final String SLOW = "{\"input\":\"10" + " 1000 1 1 1 L".repeat(10) + "\"}";
  private static final String QUICK = "{\"id\":\"quick\",\"n\":1,\"guards\":[]}";

  private SlowJobs() {}

  private static List<Entrant> enter(Bench bench) {
    List<Entrant> entrants =
        Stream.of(Engine.PUZZLEQ, Engine.BASELINE)
            .map(engine -> bench.enter(engine.label, engine, Ninja.PUZZLE))
            .toList();
    entrants.forEach(entrant -> entrant.child().awaitReady());
    return entrants;
  }

  static void besideBaseline(Bench bench) {
    var figures = new Figures();
    List<Entrant> entrants = enter(bench);
    entrants.forEach(entrant -> turn(bench, entrant, JOBS / 6, new Figures()));
    for (int round = 0; round < Figures.ROUNDS; round++) {
      entrants.forEach(entrant -> turn(bench, entrant, JOBS, figures));
    }
    figures.print("Slow jobs with no key, ms");
    figures.printRatio("baseline, all", "puzzleq, all");
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a job that was not sent shows as a missing reply
  private static void turn(Bench bench, Entrant entrant, int slowJobs, Figures figures) {
    String requests = entrant.topics().requests(Ninja.PUZZLE);
    String responses = entrant.topics().responses(Ninja.PUZZLE);
    try (Producer<byte[], byte[]> producer = bench.producer(Map.of());
        KafkaConsumer<byte[], byte[]> reader = bench.reader(responses)) {
      bench.ends(responses).forEach(reader::seek);
      for (int job = 0; job <= slowJobs; job++) {
        byte[] json = (job < slowJobs ? SLOW : QUICK).getBytes(UTF_8);
        producer.send(new ProducerRecord<>(requests, 0, null, json));
      }
      producer.flush();
      long start = System.nanoTime();
      for (int left = slowJobs + 1; left > 0; ) {
        Bench.check(Bench.secondsSince(start) < 300, "replies are missing");
        for (var record : reader.poll(Duration.ofMillis(100))) {
          String reply = new String(record.value(), UTF_8);
          Bench.check(reply.contains("\"status\":\"ok\""), "a wrong reply: " + reply);
          if (reply.contains("quick")) {
            figures.add(entrant.label() + ", the quick job", 1000 * Bench.secondsSince(start));
          }
          left--;
        }
      }
      figures.add(entrant.label() + ", all", 1000 * Bench.secondsSince(start));
    }
  }
}
