package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Checks a run's replies: each is right, none comes twice, and none is missing before a later one.
 */
final class Audit {
  private Audit() {}

  /** Returns how many replies there are. */
  static long check(Bench bench, Workload jobs, IntFunction<String> expected) {
    var answered = new BitSet();
    try (KafkaConsumer<byte[], byte[]> reader =
        bench.reader(Bench.TOPICS.responses(jobs.puzzle()))) {
      Map<TopicPartition, Long> ends = reader.endOffsets(reader.assignment());
      while (ends.entrySet().stream()
          .anyMatch(end -> reader.position(end.getKey()) < end.getValue())) {
        for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofSeconds(1))) {
          String reply = new String(record.value(), UTF_8);
          int job = Integer.parseInt(reply, "{\"id\":".length(), reply.indexOf(','), 10);
          if (!reply.equals(expected.apply(job)) || answered.get(job)) {
            throw new IllegalStateException("wrong or repeated: " + reply);
          }
          answered.set(job);
        }
      }
    }
    var stopped = new BitSet();
    for (int job = answered.nextClearBit(0); job < answered.length(); job++) {
      if (!answered.get(job)) {
        stopped.set(jobs.lane(job));
      } else if (stopped.get(jobs.lane(job))) {
        throw new IllegalStateException("a reply is missing before that of job " + job);
      }
    }
    return answered.cardinality();
  }
}
