package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one thread knows of the topics it writes to, from asking and from sends that failed. */
public final class Destinations {
  private static final Logger LOG = LoggerFactory.getLogger(Destinations.class);
  private static final Duration MEMORY = Duration.ofSeconds(30);

  private static final Duration LONGEST_MEMORY = Duration.ofMinutes(10);

  /** A lost leader times sends out too, so a topic gets this many tries before it is refused. */
  private static final int TIMEOUTS_BORNE = 3;

  record Destination(String topic, int partitions, int maxBytes, boolean compacted) {}

  /** What a topic's failed sends have taught. */
  private static final class Lesson {
    @Nullable String refusal;
    int maxBytes = Integer.MAX_VALUE;
    int timeouts;
    long learnedAt;
  }

  private final Cluster cluster;
  private final ReplyTopics rule;
  private final LongSupplier clock;
  private final Map<String, Destination> known = new HashMap<>();
  private final Map<String, Lesson> lessons = new HashMap<>();

  /** Asked about since the last poll: no job in hand can be newer than the answer. */
  private final Map<String, Optional<String>> justAsked = new HashMap<>();

  private long knownSince;
  private long redoneAt;

  public Destinations(Cluster cluster, ReplyTopics rule, LongSupplier clock) {
    this.cluster = cluster;
    this.rule = rule;
    this.clock = clock;
    this.knownSince = clock.getAsLong();
    this.redoneAt = knownSince;
  }

  /** One of the deployment's own topics, which has to exist. */
  Destination own(String topic) {
    Destination destination = known.get(topic);
    return destination != null ? destination : lookUp(topic);
  }

  /** A topic that a job asked for, with at least so many partitions, or else a rejection. */
  Destination requested(String topic, boolean isOwn, int leastPartitions) {
    Destination destination = known.get(topic);
    if (destination == null || destination.partitions() < leastPartitions) {
      Optional<String> objection = isOwn ? ask(topic) : rule.objection(topic).or(() -> ask(topic));
      if (objection.isPresent()) {
        throw refusal(topic, objection.get());
      }
      destination = own(topic);
    }
    Lesson lesson = isOwn ? null : lessons.get(topic);
    if (lesson != null && lesson.refusal != null) {
      throw refusal(topic, lesson.refusal);
    }
    if (destination.partitions() < leastPartitions) {
      throw refusal(topic, "has no partition " + (leastPartitions - 1));
    }
    return destination;
  }

  /** Jobs have arrived, whose senders may have made their reply topics a moment ago. */
  public void newJobs() {
    justAsked.clear();
    long now = clock.getAsLong();
    if (now - knownSince > MEMORY.toNanos()) {
      known.clear();
      Duration kept = now - redoneAt > MEMORY.toNanos() ? MEMORY : LONGEST_MEMORY;
      lessons.values().removeIf(lesson -> now - lesson.learnedAt > kept.toNanos());
      knownSince = now;
    }
  }

  /** Work is being redone, which would fail again if a lesson were forgotten before its job ran. */
  public void redoing() {
    redoneAt = clock.getAsLong();
  }

  /**
   * Learns from a record that was turned down, so that running its job again ends differently.
   * Returns whether the fault lay with a reply topic that some job chose.
   */
  public boolean learn(FailedSend send, boolean isOwnTopic) {
    known.clear();
    justAsked.clear();
    if (!send.isAboutTheTopic()) {
      return false;
    }
    Lesson lesson = lessons.computeIfAbsent(send.topic(), unused -> new Lesson());
    lesson.learnedAt = clock.getAsLong();
    redoing();
    if (send.cause() instanceof RecordTooLargeException) {
      lesson.maxBytes = Math.min(lesson.maxBytes, send.bytes() - 1);
    } else if (!isOwnTopic
        && (!(send.cause() instanceof RetriableException) || ++lesson.timeouts >= TIMEOUTS_BORNE)) {
      lesson.refusal = "turned a reply down (" + Failures.describe(send.cause()) + ")";
      LOG.warn("reply topic {} {}; refusing it for a while", send.topic(), lesson.refusal);
    }
    return !isOwnTopic;
  }

  private Optional<String> ask(String topic) {
    return justAsked.computeIfAbsent(
        topic,
        unused -> {
          try {
            lookUp(topic);
            return Optional.empty();
          } catch (UnknownTopicOrPartitionException | InvalidTopicException e) {
            return Optional.of("does not exist");
          } catch (TopicAuthorizationException e) {
            return Optional.of("has no ACL for the workers");
          }
        });
  }

  private Destination lookUp(String topic) {
    TopicInfo info = cluster.describe(topic);
    Lesson lesson = lessons.get(topic);
    int maxBytes =
        Math.min(info.maxRecordBytes(), lesson == null ? Integer.MAX_VALUE : lesson.maxBytes);
    var destination = new Destination(topic, info.partitions(), maxBytes, info.compacted());
    known.put(topic, destination);
    return destination;
  }

  static Rejection refusal(String topic, String why) {
    return new Rejection(
        ErrorCode.REPLY_TOPIC_REFUSED,
        "the reply topic "
            + Printable.quote(topic)
            + " "
            + why
            + "; the job was not run, so fix that and send it again");
  }
}
