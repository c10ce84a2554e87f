package dev.puzzleq.runtime.reply;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.job.Output;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Counts one transaction's records, topic by topic, as the loop sends them and the producer's
 * thread hears that they were accepted. The counts tell a topic that fails alone from a cluster
 * that is slow for all. Each has one writer, and so needs no atomic increment.
 */
public final class Sends {
  /**
   * The send that failed its transaction.
   *
   * @param largestBytes of the transaction's records for this topic
   * @param alone the topic accepted nothing, while the group and the deployment's own topics did
   */
  public record Failed(String topic, Exception cause, int largestBytes, boolean alone) {}

  private final class ToTopic implements Callback {
    final String name;
    final AtomicInteger sent = new AtomicInteger();
    final AtomicInteger accepted = new AtomicInteger();
    volatile int largestBytes;

    ToTopic(String name) {
      this.name = name;
    }

    @Override
    public void onCompletion(RecordMetadata where, @Nullable Exception failure) {
      if (failure == null) {
        accepted.setRelease(accepted.getPlain() + 1);
      } else if (first == null) {
        boolean ownTopicsWait =
            topics.values().stream()
                .anyMatch(it -> isOwn.test(it.name) && it.accepted.get() < it.sent.get());
        boolean alone = offsetsAccepted && accepted.get() == 0 && !ownTopicsWait;
        first = new Failed(name, failure, largestBytes, alone);
      }
    }
  }

  private final Predicate<String> isOwn;
  private final Map<String, ToTopic> topics = new ConcurrentHashMap<>();
  private volatile boolean offsetsAccepted;

  /** The other sends fail in the wake of the first, whatever their topic. */
  private volatile @Nullable Failed first;

  public Sends(Predicate<String> isOwn) {
    this.isOwn = isOwn;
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

  public Set<String> topicNames() {
    return topics.keySet();
  }

  public void throwIfFailed() {
    Failed failed = first;
    if (failed != null) {
      throw new KafkaException(failed.cause());
    }
  }

  /**
   * The send that is to blame for a failure, if one is. Brokers before 4.0 deny a topic when it
   * joins the transaction. That fails the records of every topic, and can be thrown before any
   * callback has run, so only the exception names the right topic.
   */
  public Optional<Failed> blame(Exception failure) {
    Optional<Failed> heard = Optional.ofNullable(first);
    return Failures.find(failure, TopicAuthorizationException.class)
        .or(() -> heard.flatMap(it -> Failures.find(it.cause(), TopicAuthorizationException.class)))
        .flatMap(
            denied ->
                denied.unauthorizedTopics().stream()
                    .findAny()
                    .map(topic -> new Failed(topic, denied, 0, false)))
        .or(() -> heard);
  }
}
