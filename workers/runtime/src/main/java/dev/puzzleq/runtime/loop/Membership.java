package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns the group's side of a thread: it turns rebalances into lanes that begin and end, and knows
 * whether the thread is a member. The consumer calls it from inside a poll.
 */
final class Membership implements ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
  private static final long ASK_AGAIN_NANOS = Duration.ofMillis(100).toNanos();

  /** What has to happen to the batch in hand before a lane ends. Neither call throws for Kafka. */
  interface BatchInHand {
    void commitOrUndo();

    void undo();
  }

  private final Wiring wiring;
  private final Lanes lanes;
  private final BatchInHand batch;
  private final Fencer fencer;
  private boolean joined;
  private boolean hasItsShare;
  private boolean closing;
  private @Nullable CompletableFuture<Boolean> shareQuestion;
  private long askAt;

  Membership(Wiring wiring, Lanes lanes, BatchInHand batch) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.batch = batch;
    this.fencer = new Fencer(wiring.cluster(), wiring.ids());
    this.askAt = wiring.clock().getAsLong();
  }

  boolean hasJoined() {
    return joined;
  }

  /**
   * Whether the group has finished the rebalance that took this thread in. A newcomer's first
   * assignment is often empty, and its partitions follow once their owners have given them up.
   */
  boolean hasItsShare() {
    return hasItsShare;
  }

  /**
   * A thread takes its transactional id only while it is a member. Otherwise two workers with one
   * instance id would fence each other for ever.
   */
  boolean mayTakeTransactionalId() {
    ConsumerGroupMetadata self = wiring.consumer().groupMetadata();
    return joined
        && (self.groupInstanceId().isEmpty()
            || Failures.await(wiring.cluster().group(self.groupId()))
                .member(self.memberId())
                .isPresent());
  }

  /** Finds out, without blocking, whether the thread has its share. */
  void advance() {
    if (!joined || hasItsShare) {
      return;
    }
    long now = wiring.clock().getAsLong();
    CompletableFuture<Boolean> asked = shareQuestion;
    if (asked != null && asked.isDone()) {
      shareQuestion = null;
      askAt = now + ASK_AGAIN_NANOS;
      hasItsShare = Failures.await(asked);
      if (hasItsShare) {
        lanes.releaseParked();
      }
    } else if (asked == null && now - askAt >= 0) {
      String self = wiring.consumer().groupMetadata().memberId();
      Set<TopicPartition> ours = Set.copyOf(lanes.partitions());
      shareQuestion =
          wiring
              .cluster()
              .group(wiring.ids().group())
              .thenCombine(
                  wiring.cluster().describeLater(wiring.requests()),
                  (group, topic) ->
                      group.hasDealtOut(topic)
                          && group
                              .member(self)
                              .filter(member -> member.partitions().equals(ours))
                              .isPresent());
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    lanes.add(partitions);
    shareQuestion = null;
    if (!joined || !partitions.isEmpty()) {
      LOG.info("assigned partitions {}", numbers(lanes.partitions()));
    }
    joined = true;
    if (!partitions.isEmpty()) {
      fencer.fenceThoseWhoLeft();
    }
  }

  /** The next owner then starts from a settled offset, and the other lanes lose nothing. */
  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    if (!closing && !partitions.isEmpty()) {
      batch.commitOrUndo();
      lanes.remove(partitions);
      LOG.info("gave up partitions {}", numbers(partitions));
    }
  }

  /** The consumer also calls this, with no partitions, when it has to repeat its first join. */
  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    joined = false;
    hasItsShare = false;
    if (!closing && !partitions.isEmpty()) {
      LOG.warn(
          "the group dropped this worker, and with it partitions {}; joining again",
          numbers(partitions));
      batch.undo();
      lanes.park();
    }
  }

  /** The consumer is about to close, which revokes its partitions one last time. */
  void close() {
    closing = true;
  }

  private static List<Integer> numbers(Collection<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::partition).sorted().toList();
  }
}
