package dev.puzzleq.runtime.reply;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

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

  private final Cluster cluster;
  private final LongSupplier clock;
  private final Map<Sends.ToTopic, Progress> progress = new HashMap<>();

  public SendWatch(Cluster cluster, LongSupplier clock) {
    this.cluster = cluster;
    this.clock = clock;
  }

  /** To be called about ten times a second, always from the same thread. */
  @SuppressWarnings("FutureReturnValueIgnored") // with no answer, the topic is asked about again
  public void look(@Nullable Sends open) {
    List<Sends.ToTopic> waiting =
        open == null ? List.of() : open.topics().stream().filter(Sends.ToTopic::isWaiting).toList();
    progress.keySet().retainAll(waiting);
    List<Sends.ToTopic> stalled = waiting.stream().filter(this::hasStalled).toList();
    if (!stalled.isEmpty()) {
      var answers =
          cluster.describeAll(stalled.stream().map(to -> to.name).collect(Collectors.toSet()));
      for (Sends.ToTopic topic : stalled) {
        progress.remove(topic);
        requireNonNull(answers.get(topic.name))
            .whenComplete((found, failure) -> judge(topic, found, failure));
      }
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

  private static void judge(Sends.ToTopic topic, TopicInfo found, @Nullable Throwable failure) {
    if (failure != null) {
      Failures.find(failure, UnknownTopicOrPartitionException.class).ifPresent(topic::abandon);
      Failures.find(failure, TopicAuthorizationException.class).ifPresent(topic::abandon);
    } else if (!found.id().equals(topic.id)) {
      topic.abandon(
          new UnknownTopicOrPartitionException(
              "the topic " + topic.name + " was deleted and made again"));
    } else if (topic.suspect && topic.isStuckAlone()) {
      topic.abandon(new TimeoutException("the topic " + topic.name + " still accepts nothing"));
    }
  }
}
