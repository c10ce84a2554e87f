package dev.puzzleq.client;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Picks one partition of each reply topic for all of a client's replies. The client then reads only
 * a share of other callers' traffic, and partitions that are added later cannot hide a reply.
 */
final class ReplyPartitions {
  private static final int NONE = -1;

  /** What is known of one topic. Its monitor is held while a partition is being chosen. */
  private static final class Choice {
    final AtomicBoolean checking = new AtomicBoolean();
    volatile int partition = NONE;
    volatile boolean missing;
  }

  private final Admin admin;
  private final ReplyReader reader;
  private final Duration newTopicWait;
  private final Map<String, Choice> choices = new ConcurrentHashMap<>();

  /** A topic that does not exist yet is waited for, as long as {@code newTopicWait}. */
  ReplyPartitions(Admin admin, ReplyReader reader, Duration newTopicWait) {
    this.admin = admin;
    this.reader = reader;
    this.newTopicWait = newTopicWait;
  }

  /** Returns once the position is known, so that no reply to a job sent afterwards is missed. */
  int of(String topic) {
    Choice choice = choice(topic);
    int partition = choice.partition;
    return partition != NONE ? partition : choose(topic, choice);
  }

  /** Whether the topic did not exist when the brokers were last asked. */
  boolean isMissing(String topic) {
    return choice(topic).missing;
  }

  /** Asks, without waiting, whether the chosen partition still exists, and forgets it if not. */
  @SuppressWarnings("FutureReturnValueIgnored") // any other failure says nothing about the topic
  void check(String topic, Runnable ifDeleted) {
    Choice choice = choice(topic);
    if (choice.partition == NONE || !choice.checking.compareAndSet(false, true)) {
      return;
    }
    describe(topic)
        .whenComplete(
            (found, failure) -> {
              if (failure == null && found.partitions().size() <= choice.partition) {
                choice.partition = NONE;
              } else if (failure != null
                  && Failures.has(failure, UnknownTopicOrPartitionException.class)) {
                choice.missing = true;
                choice.partition = NONE;
                ifDeleted.run();
              }
              choice.checking.set(false);
            });
  }

  private Choice choice(String topic) {
    return choices.computeIfAbsent(topic, unused -> new Choice());
  }

  private int choose(String topic, Choice choice) {
    long start = System.nanoTime();
    synchronized (choice) {
      int chosen = choice.partition;
      while (chosen == NONE) {
        try {
          chosen = startReading(topic);
        } catch (UnknownTopicOrPartitionException e) {
          choice.missing = true;
          if (System.nanoTime() - start > newTopicWait.toNanos()) {
            throw new MissingTopicException(topic, false);
          }
          LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
      }
      choice.missing = false;
      choice.partition = chosen;
      return chosen;
    }
  }

  private int startReading(String topic) {
    int count = Failures.await(describe(topic)).partitions().size();
    var partition = new TopicPartition(topic, ThreadLocalRandom.current().nextInt(count));
    var ends = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
    reader.readFrom(partition, Failures.await(ends.partitionResult(partition)).offset());
    return partition.partition();
  }

  private KafkaFuture<TopicDescription> describe(String topic) {
    return requireNonNull(admin.describeTopics(List.of(topic)).topicNameValues().get(topic));
  }
}
