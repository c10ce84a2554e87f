package dev.puzzleq.benchmarks;

import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** A backlog that waits in an open transaction, so that it can be released at one stroke. */
final class Burst {
  private final Bench bench;
  private final Entrant entrant;
  private final Workload jobs;
  private final int first;
  private final int size;
  private final String responses;
  private final Producer<byte[], byte[]> producer;
  private Map<TopicPartition, Long> starts = Map.of();

  Burst(Bench bench, Entrant entrant, Workload jobs, int first, int size) {
    this.bench = bench;
    this.entrant = entrant;
    this.jobs = jobs;
    this.first = first;
    this.size = size;
    responses = entrant.topics().responses(jobs.puzzle());
    String requests = entrant.topics().requests(jobs.puzzle());
    producer =
        bench.producer(Map.of("transactional.id", requests, "transaction.timeout.ms", 300_000));
    producer.initTransactions();
    producer.beginTransaction();
    for (int job = first; job < first + size; job++) {
      Bench.send(
          producer,
          requests,
          jobs.partition(job),
          jobs.key(job),
          jobs.request(job),
          jobs.headers(job));
    }
    producer.flush();
  }

  /** Returns the jobs a second, from the release to the last reply. */
  double run() {
    starts = bench.ends(responses);
    long before = bench.size(responses);
    try (producer) {
      producer.commitTransaction();
      long start = System.nanoTime();
      entrant.child().await(() -> bench.size(responses) - before >= size);
      return size / Bench.secondsSince(start);
    }
  }

  /** Fails unless each job has the right reply, committed and once, and there is no other. */
  void audit() {
    var answered = new BitSet();
    try (KafkaConsumer<byte[], byte[]> reader = bench.reader(responses)) {
      starts.forEach(reader::seek);
      long start = System.nanoTime();
      while (answered.cardinality() < size || !isAtEnd(reader)) {
        Bench.check(Bench.secondsSince(start) < 120, entrant.label() + " left replies out");
        reader
            .poll(Duration.ofMillis(100))
            .forEach(reply -> tick(Workload.plain(reply.value()), answered));
      }
    }
  }

  private boolean isAtEnd(KafkaConsumer<byte[], byte[]> reader) {
    return bench.ends(responses).entrySet().stream()
        .allMatch(end -> reader.position(end.getKey()) >= end.getValue());
  }

  private void tick(String reply, BitSet answered) {
    int job = Integer.parseInt(reply, "{\"id\":".length(), reply.indexOf(','), 10);
    boolean due = job >= first && job < first + size && !answered.get(job - first);
    if (!due
        || !reply.equals(entrant.engine() == Engine.COPY ? jobs.request(job) : jobs.reply(job))) {
      throw new IllegalStateException(
          entrant.label() + " gave a wrong or repeated reply: " + reply);
    }
    answered.set(job - first);
  }
}
