package dev.puzzleq.client;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Picks one partition of each reply topic for all of a client's replies. The client then reads only
 * a share of other callers' traffic, and partitions that are added later cannot hide a reply.
 */
final class ReplyPartitions implements AutoCloseable {
  private final Admin admin;
  private final ReplyReader reader;
  private final Duration timeout;
  private final Map<String, Integer> chosen = new ConcurrentHashMap<>();

  ReplyPartitions(ClientSettings settings, ReplyReader reader, Duration timeout) {
    this.admin = Admin.create(settings.admin(timeout));
    this.reader = reader;
    this.timeout = timeout;
  }

  /** Returns once the position is known, so that no reply to a job sent afterwards is missed. */
  int of(String topic) {
    Integer partition = chosen.get(topic);
    return partition != null ? partition : choose(topic);
  }

  private synchronized int choose(String topic) {
    long start = System.nanoTime();
    while (!chosen.containsKey(topic)) {
      try {
        int count =
            Failures.await(
                    requireNonNull(
                        admin.describeTopics(List.of(topic)).topicNameValues().get(topic)))
                .partitions()
                .size();
        var partition = new TopicPartition(topic, ThreadLocalRandom.current().nextInt(count));
        var ends = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
        reader.readFrom(partition, Failures.await(ends.partitionResult(partition)).offset());
        chosen.put(topic, partition.partition());
      } catch (UnknownTopicOrPartitionException e) {
        // Workers that are starting beside us are about to create it.
        if (System.nanoTime() - start > timeout.toNanos()) {
          throw new NoReplyException(
              "the topic "
                  + topic
                  + " does not exist; start a worker with this topic prefix, or create the topic",
              e);
        }
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
    return requireNonNull(chosen.get(topic));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
