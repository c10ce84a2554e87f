package dev.puzzleq.runtime.reply;

import dev.puzzleq.runtime.job.Output;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Counts one transaction's records, topic by topic, as they are sent and accepted. The counts tell
 * a topic that fails alone from a cluster that is slow for all.
 *
 * <p>Three threads meet here: the loop sends, the producer's network thread calls back, and {@link
 * SendWatch} looks on. Each count has one writer, and so needs no atomic increment.
 */
public final class Sends {
  /** The records for one topic. */
  final class ToTopic implements Callback {
    final String name;

    /** As the jobs saw it. */
    final Uuid id;

    final boolean suspect;
    private final boolean own;
    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile int largestBytes;

    private ToTopic(String name) {
      this.name = name;
      this.id = facts.idOf(name);
      this.own = facts.isOwn(name);
      this.suspect = failing.isSuspect(name);
    }

    @Override
    public void onCompletion(RecordMetadata where, @Nullable Exception failure) {
      if (failure == null) {
        accepted.setRelease(accepted.getPlain() + 1);
      } else {
        fail(failure);
      }
    }

    int accepted() {
      return accepted.get();
    }

    boolean isWaiting() {
      return accepted.get() < sent.get();
    }

    /** This topic has accepted nothing, while the group and the deployment's own topics have. */
    boolean isStuckAlone() {
      return offsetsAccepted
          && accepted() == 0
          && topics().stream().noneMatch(topic -> topic.own && topic.isWaiting());
    }

    /** Fails the transaction now, if it still waits. Closing the producer wakes the loop. */
    void abandon(KafkaException reason) {
      if (isWaiting()) {
        fail(reason);
        producer.close(Duration.ZERO);
      }
    }

    private void fail(Exception cause) {
      if (firstFailure.get() == null) {
        firstFailure.compareAndSet(null, new FailedSend(name, cause, largestBytes, isStuckAlone()));
      }
    }
  }

  private final Producer<?, ?> producer;
  private final TopicFacts facts;
  private final FailingTopics failing;
  private final Map<String, ToTopic> topics = new ConcurrentHashMap<>();

  /** The other sends fail in the wake of the first, whatever their topic. */
  private final AtomicReference<@Nullable FailedSend> firstFailure = new AtomicReference<>();

  private volatile boolean offsetsAccepted;

  public Sends(Producer<?, ?> producer, TopicFacts facts, FailingTopics failing) {
    this.producer = producer;
    this.facts = facts;
    this.failing = failing;
  }

  /** Counts a record that is about to be sent, and returns the callback to send it with. */
  public Callback count(ProducerRecord<byte[], byte[]> record) {
    throwIfFailed(); // or each further send to a deleted topic would wait for metadata again
    ToTopic topic = topics.get(record.topic());
    if (topic == null) {
      topic = new ToTopic(record.topic());
      topics.put(topic.name, topic);
    }
    int bytes = Output.size(record);
    if (bytes > topic.largestBytes) {
      topic.largestBytes = bytes;
    }
    topic.sent.setRelease(topic.sent.getPlain() + 1);
    return topic;
  }

  public void offsetsAccepted() {
    offsetsAccepted = true;
  }

  Collection<ToTopic> topics() {
    return topics.values();
  }

  public Set<String> topicNames() {
    return topics.keySet();
  }

  /** Clears the topics that have accepted a record of suspicion. */
  public void end() {
    topics().stream()
        .filter(topic -> topic.accepted() > 0)
        .forEach(topic -> failing.recordSuccess(topic.name));
  }

  public Optional<FailedSend> failure() {
    return Optional.ofNullable(firstFailure.get());
  }

  public void throwIfFailed() {
    FailedSend failed = firstFailure.get();
    if (failed != null) {
      throw new KafkaException(failed.cause());
    }
  }
}
