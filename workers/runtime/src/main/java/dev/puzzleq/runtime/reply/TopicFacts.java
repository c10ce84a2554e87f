package dev.puzzleq.runtime.reply;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * What one thread knows of the topics that it writes to. It asks the cluster in the background,
 * about many topics at once, so only the jobs that need an answer wait for it. It holds facts
 * alone: {@link ReplyRules} decides what they mean.
 */
public final class TopicFacts {
  private static final long REFRESH_NANOS = Duration.ofSeconds(8).toNanos();
  private static final long KEPT_NANOS = Duration.ofSeconds(30).toNanos();
  private static final Duration ASK_AGAIN_AFTER = Duration.ofMillis(500);

  /** The cluster's answer about a topic. */
  sealed interface Fact {
    /** The number of the last poll before the question was asked. */
    long poll();
  }

  /** Each job needs the limit and the policy, so they are read from the settings only once. */
  public record Found(TopicInfo info, int maxBytes, boolean compacted, long poll) implements Fact {}

  /** The topic does not exist, or the workers may not see it. */
  record Absent(String why, long poll) implements Fact {}

  private final Cluster cluster;
  private final Set<String> ownTopics;
  private final LongSupplier clock;
  private final Map<String, Fact> facts = new HashMap<>();
  private final Map<String, Long> usedAt = new HashMap<>();
  private final Set<String> wanted = new HashSet<>();
  private final Question<Map<String, Optional<Fact>>> question;
  private long refreshedAt;

  /** The own topics are the deployment's, which this thread cannot do without. */
  public TopicFacts(Cluster cluster, Set<String> ownTopics, LongSupplier clock) {
    this.cluster = cluster;
    this.ownTopics = ownTopics;
    this.clock = clock;
    question = new Question<>(clock);
    refreshedAt = clock.getAsLong();
    wanted.addAll(ownTopics);
  }

  public boolean isOwn(String topic) {
    return ownTopics.contains(topic);
  }

  /** No job can run until this is true. */
  public boolean knowsOwnTopics() {
    return facts.keySet().containsAll(ownTopics);
  }

  public Found own(String topic) {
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
            || (fact instanceof Found found && found.info().partitions() >= partitions))) {
      return fact;
    }
    wanted.add(topic);
    return null;
  }

  /** As last heard, so good only for saving time. -1 if it is not known. */
  public int leaderOf(String topic, int partition) {
    return facts.get(topic) instanceof Found found && partition < found.info().partitions()
        ? found.info().leaders().get(partition)
        : -1;
  }

  /** A record with no partition has a key, by which the producer picks one. */
  public int leaderOf(ProducerRecord<byte[], byte[]> record) {
    if (record.partition() != null) {
      return leaderOf(record.topic(), record.partition());
    }
    return facts.get(record.topic()) instanceof Found found
        ? leaderOf(
            record.topic(),
            Utils.toPositive(Utils.murmur2(record.key())) % found.info().partitions())
        : -1;
  }

  /** Notes that a reply goes to this topic, which keeps its fact in the cache. */
  void use(String topic) {
    usedAt.put(topic, refreshedAt);
  }

  boolean isInUse(String topic) {
    return usedAt.containsKey(topic);
  }

  public int topicsInUse() {
    return usedAt.size();
  }

  /** A send to the topic failed, so what is known of it may be out of date. */
  public void forget(String topic) {
    facts.remove(topic);
    question.cancel();
    wanted.addAll(ownTopics);
  }

  /** Takes in the cluster's answer if it has come, or asks about the topics that jobs wait for. */
  public void advance(long lastPoll) {
    long now = clock.getAsLong();
    if (now - refreshedAt > REFRESH_NANOS) {
      refreshedAt = now;
      usedAt.values().removeIf(at -> now - at > KEPT_NANOS);
      facts.keySet().removeIf(topic -> !isOwn(topic) && !usedAt.containsKey(topic));
      wanted.addAll(facts.keySet());
    }
    if (!wanted.isEmpty()) {
      question.poll(() -> ask(lastPoll)).ifPresent(answers -> answers.forEach(this::receive));
    }
  }

  private CompletableFuture<Map<String, Optional<Fact>>> ask(long poll) {
    var answers = new ConcurrentHashMap<String, Optional<Fact>>();
    return CompletableFuture.allOf(
            cluster.describeAll(Set.copyOf(wanted)).entrySet().stream()
                .map(
                    topic ->
                        topic
                            .getValue()
                            .thenApply(info -> Optional.of(found(info, poll)))
                            .exceptionally(failure -> absent(topic.getKey(), failure, poll))
                            .thenAccept(fact -> answers.put(topic.getKey(), fact)))
                .toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> answers);
  }

  private static Fact found(TopicInfo info, long poll) {
    return new Found(info, info.maxRecordBytes(), info.compacted(), poll);
  }

  /** Empty if the failure is no verdict. Any failure of an own topic fails the whole question. */
  private Optional<Fact> absent(String topic, Throwable failure, long poll) {
    if (isOwn(topic)) {
      throw new KafkaException(failure);
    } else if (Failures.has(failure, UnknownTopicOrPartitionException.class)
        || Failures.has(failure, InvalidTopicException.class)) {
      return Optional.of(new Absent("does not exist", poll));
    }
    return Failures.find(failure, TopicAuthorizationException.class)
        .map(denied -> new Absent("has no ACL for the workers", poll));
  }

  private void receive(String topic, Optional<Fact> answer) {
    if (answer.isPresent()) {
      facts.put(topic, answer.get());
      wanted.remove(topic);
    } else {
      question.waitFor(ASK_AGAIN_AFTER);
    }
  }
}
