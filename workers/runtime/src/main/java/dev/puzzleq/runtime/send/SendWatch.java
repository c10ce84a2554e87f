package dev.puzzleq.runtime.send;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Frees a loop that waits for sends to a topic that is gone. To a producer, a deleted topic, a
 * frozen broker and a byte quota look alike: nothing happens until the send times out, and all the
 * thread's partitions wait that long. So when a topic has accepted nothing for most of a second,
 * this asks the cluster about it, and abandons the transaction on a definite answer.
 *
 * <p>It runs on a thread other than the loop's, which is blocked in the producer at that time.
 */
public final class SendWatch {
  private static final long PATIENCE_NANOS = Duration.ofMillis(800).toNanos();

  /** How many records a topic had accepted when it was last seen to move. */
  private record Progress(int accepted, long at) {}

  private final Transactions transactions;
  private final Cluster cluster;
  private final LongSupplier clock;
  private final Map<Sends.ToTopic, Progress> progress = new HashMap<>();
  private final Map<Sends.ToTopic, CompletableFuture<TopicInfo>> questions = new HashMap<>();

  public SendWatch(Transactions transactions, Cluster cluster, LongSupplier clock) {
    this.transactions = transactions;
    this.cluster = cluster;
    this.clock = clock;
  }

  /** To be called about ten times a second, always from the same thread. */
  public void look() {
    Sends sends = transactions.sends();
    List<Sends.ToTopic> waiting =
        sends == null
            ? List.of()
            : sends.topics().stream().filter(Sends.ToTopic::isWaiting).toList();
    progress.keySet().retainAll(waiting);
    questions.keySet().retainAll(waiting);
    var stalled = new ArrayList<Sends.ToTopic>();
    for (Sends.ToTopic topic : waiting) {
      CompletableFuture<TopicInfo> question = questions.get(topic);
      if (question == null && hasStalled(topic)) {
        stalled.add(topic);
      } else if (question != null && question.isDone()) {
        questions.keySet().remove(topic);
        progress.remove(topic);
        reasonToAbandon(topic, question).ifPresent(topic::abandon);
      }
    }
    if (!stalled.isEmpty()) {
      var answers =
          cluster.describeAll(
              stalled.stream().map(topic -> topic.name).collect(Collectors.toSet()));
      stalled.forEach(
          topic -> questions.putAll(Map.of(topic, requireNonNull(answers.get(topic.name)))));
    }
  }

  private boolean hasStalled(Sends.ToTopic topic) {
    Progress last = progress.get(topic);
    if (last == null || last.accepted() != topic.accepted()) {
      progress.put(topic, new Progress(topic.accepted(), clock.getAsLong()));
      return false;
    }
    return clock.getAsLong() - last.at() >= PATIENCE_NANOS;
  }

  private static Optional<KafkaException> reasonToAbandon(
      Sends.ToTopic topic, CompletableFuture<TopicInfo> answer) {
    try {
      if (!Failures.await(answer).id().equals(topic.id)) {
        return Optional.of(
            new UnknownTopicOrPartitionException(
                "the topic " + topic.name + " was deleted and made again"));
      }
    } catch (UnknownTopicOrPartitionException | TopicAuthorizationException verdict) {
      return Optional.of(verdict);
    } catch (KafkaException noAnswer) {
      return Optional.empty();
    }
    return topic.suspect && topic.isStuckAlone()
        ? Optional.of(new TimeoutException("the topic " + topic.name + " still accepts nothing"))
        : Optional.empty();
  }
}
