package dev.puzzleq.runtime.job;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one thread knows of the topics that it writes to. It asks the cluster in the background,
 * about many topics at once, so only the jobs that need an answer wait for it. It holds facts
 * alone: {@link ReplyRules} decides what they mean.
 */
public final class TopicFacts {
  private static final Logger LOG = LoggerFactory.getLogger(TopicFacts.class);
  private static final long REFRESH_NANOS = Duration.ofSeconds(30).toNanos();
  private static final long RETRY_NANOS = Duration.ofMillis(500).toNanos();

  /** The cluster's answer about a topic. */
  sealed interface Fact {
    /** The number of the last poll before the question was asked. */
    long poll();
  }

  record Found(String topic, Uuid id, int partitions, int maxBytes, boolean compacted, long poll)
      implements Fact {}

  /** The topic does not exist, or the workers may not see it. */
  record Absent(String why, long poll) implements Fact {}

  private final Cluster cluster;
  private final Set<String> ownTopics;
  private final LongSupplier clock;
  private final Map<String, Fact> facts = new HashMap<>();
  private final Set<String> usedLately = new HashSet<>();
  private final Set<String> wanted = new HashSet<>();
  private Map<String, CompletableFuture<TopicInfo>> question = Map.of();
  private long questionPoll;
  private long nextQuestionAt;
  private long refreshedAt;
  private int firstUses;

  /** The own topics are the deployment's, which this thread cannot do without. */
  public TopicFacts(Cluster cluster, Set<String> ownTopics, LongSupplier clock) {
    this.cluster = cluster;
    this.ownTopics = ownTopics;
    this.clock = clock;
    nextQuestionAt = clock.getAsLong();
    refreshedAt = nextQuestionAt;
    wanted.addAll(ownTopics);
  }

  public boolean isOwn(String topic) {
    return ownTopics.contains(topic);
  }

  /** No job can run until this is true. */
  public boolean knowsOwnTopics() {
    return facts.keySet().containsAll(ownTopics);
  }

  public Set<TopicPartition> partitionsOfOwn(String topic) {
    return IntStream.range(0, own(topic).partitions())
        .mapToObj(number -> new TopicPartition(topic, number))
        .collect(Collectors.toSet());
  }

  Found own(String topic) {
    return (Found) requireNonNull(facts.get(topic));
  }

  /**
   * What holds for a job from the given poll that needs so many partitions, or null until the
   * cluster has answered. Bad news counts only if it is newer than the job, because a caller may
   * create its reply topic just before it sends.
   */
  @Nullable Fact about(String topic, int partitions, long poll) {
    Fact fact = facts.get(topic);
    if (fact != null
        && (fact.poll() >= poll
            || (fact instanceof Found found && found.partitions() >= partitions))) {
      return fact;
    }
    wanted.add(topic);
    return null;
  }

  /** Notes that a reply goes to this topic, which keeps its fact in the cache. */
  void use(String topic) {
    if (usedLately.add(topic)) {
      firstUses++;
    }
  }

  /** Counts the times that a reply went to a topic that had none lately. */
  public int firstUses() {
    return firstUses;
  }

  /** The topic's id as last seen, or the zero id. */
  public Uuid idOf(String topic) {
    return facts.get(topic) instanceof Found found ? found.id() : Uuid.ZERO_UUID;
  }

  /** A send to the topic failed, so what is known of it may be out of date. */
  public void forget(String topic) {
    facts.remove(topic);
    question = Map.of();
    wanted.addAll(ownTopics);
  }

  public boolean isAsking() {
    return !question.isEmpty();
  }

  /** Asks about the topics that jobs wait for, unless a question is already under way. */
  public void ask(long lastPoll) {
    long now = clock.getAsLong();
    if (now - refreshedAt > REFRESH_NANOS) {
      refreshedAt = now;
      usedLately.addAll(ownTopics);
      facts.keySet().retainAll(usedLately);
      wanted.addAll(usedLately);
      usedLately.clear();
    }
    if (!wanted.isEmpty() && !isAsking() && now - nextQuestionAt >= 0) {
      question = cluster.describeAll(Set.copyOf(wanted));
      questionPoll = lastPoll;
      wanted.clear();
    }
  }

  /** Takes in the answer if it has come. Throws if one of the own topics is gone. */
  public void receive() {
    if (isAsking() && question.values().stream().allMatch(Future::isDone)) {
      Map<String, CompletableFuture<TopicInfo>> answers = question;
      question = Map.of();
      wanted.removeIf(topic -> answers.containsKey(topic) && !isOwn(topic));
      answers.forEach(this::receive);
    }
  }

  private void receive(String topic, CompletableFuture<TopicInfo> answer) {
    try {
      TopicInfo info = Failures.await(answer);
      facts.put(
          topic,
          new Found(
              topic,
              info.id(),
              info.partitions(),
              info.maxRecordBytes(),
              info.compacted(),
              questionPoll));
    } catch (UnknownTopicOrPartitionException | InvalidTopicException e) {
      absent(topic, "does not exist", e);
    } catch (TopicAuthorizationException e) {
      absent(topic, "has no ACL for the workers", e);
    } catch (KafkaException unanswered) {
      CannotRun.throwIfFinal(unanswered);
      LOG.debug("no answer about the topic {}", topic, unanswered);
      wanted.add(topic);
      nextQuestionAt = clock.getAsLong() + RETRY_NANOS;
    }
  }

  private void absent(String topic, String why, KafkaException answer) {
    if (isOwn(topic)) {
      forget(topic);
      throw answer;
    }
    facts.put(topic, new Absent(why, questionPoll));
  }
}
