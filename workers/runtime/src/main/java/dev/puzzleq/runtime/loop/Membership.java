package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.ThreadIds;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * The group's side of a thread: it turns rebalances into lanes that begin and end, and knows
 * whether the thread is a member. The consumer calls it from inside a poll.
 */
final class Membership implements ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

  private static final Duration ASK_AGAIN_AFTER = Duration.ofMillis(100);
  private static final Duration ASK_EVERY = Duration.ofSeconds(4);

  /** An answer or a rebalance that takes longer is worth a line in the log. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private record View(boolean rebalancing, boolean dealtOut) {}

  /** What has to happen to the batch in hand before a lane ends. */
  interface BatchInHand {
    /** Throws only {@link CannotRun}. */
    void commitOrUndo();

    void undo();
  }

  private final Wiring wiring;
  private final Lanes lanes;
  private final BatchInHand batch;
  private final Question<Boolean> isMember;
  private final Question<View> view;
  private boolean joined;
  private boolean stable;
  private boolean rejoining;
  private boolean inTouch = true;
  private long reportAt;
  private boolean closing;

  Membership(Wiring wiring, Lanes lanes, BatchInHand batch) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.batch = batch;
    isMember = new Question<>(wiring.clock());
    view = new Question<>(wiring.clock());
  }

  boolean hasJoined() {
    return joined;
  }

  /**
   * Whether the group has finished the rebalance that took this thread in. A newcomer's first
   * assignment is often empty, and its partitions follow once their owners have given them up.
   */
  boolean isAssignmentStable() {
    return stable;
  }

  /**
   * A thread takes its transactional id only while it is a member. Otherwise two workers with one
   * instance id would fence each other for ever.
   */
  boolean mayTakeTransactionalId() {
    ConsumerGroupMetadata self = wiring.consumer().groupMetadata();
    return joined
        && (self.groupInstanceId().isEmpty()
            || isMember
                .poll(() -> group().thenApply(group -> group.member(self.memberId()).isPresent()))
                .orElse(false));
  }

  /** Whether the group's coordinator answers. */
  boolean isInTouch() {
    return inTouch;
  }

  /** Asks about the group, without blocking: often until the assignment is stable, then seldom. */
  void advance() {
    if (joined) {
      view.poll(this::askForView).ifPresent(this::receive);
    }
    if (inTouch == view.isUnansweredFor(PATIENCE)) {
      inTouch = !inTouch;
      LOG.atLevel(inTouch ? Level.INFO : Level.WARN)
          .log(inTouch ? "in touch with Kafka again" : "lost touch with Kafka; waiting for it");
    }
  }

  private CompletableFuture<View> askForView() {
    if (stable) {
      return group().thenApply(group -> new View(!group.stable(), true));
    }
    String self = wiring.consumer().groupMetadata().memberId();
    Set<TopicPartition> ours = Set.copyOf(lanes.partitions());
    return group()
        .thenCompose(
            group ->
                group.stable()
                    ? wiring
                        .cluster()
                        .describeLater(wiring.requests())
                        .thenApply(topic -> new View(false, group.hasDealtOut(topic, self, ours)))
                    : CompletableFuture.completedFuture(new View(true, false)));
  }

  private void receive(View seen) {
    long now = wiring.clock().getAsLong();
    if (!seen.rebalancing()) {
      reportAt = now + PATIENCE.toNanos();
    } else if (now - reportAt >= 0) {
      reportAt = now + Duration.ofMinutes(1).toNanos();
      LOG.info("waiting for a rebalance, which needs every member of the group");
    }
    if (seen.rebalancing() && !rejoining) {
      // Partitions that were given up have no owner until all have rejoined. The consumer alone
      // would hear of that only with its next heartbeat. Asking again could start a new rebalance.
      rejoining = true;
      wiring.consumer().enforceRebalance("the group is rebalancing");
    }
    if (seen.dealtOut()) {
      stable = true;
      lanes.releaseParked();
    }
    view.waitFor(stable ? ASK_EVERY : ASK_AGAIN_AFTER);
  }

  private CompletableFuture<Group> group() {
    return wiring.cluster().group(wiring.ids().group());
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    lanes.add(partitions);
    rejoining = false;
    view.cancel();
    view.waitFor(Duration.ZERO);
    reportAt = wiring.clock().getAsLong() + PATIENCE.toNanos();
    if (!joined || !partitions.isEmpty()) {
      LOG.info("assigned partitions {}", numbers(lanes.partitions()));
    }
    joined = true;
    if (!partitions.isEmpty()) {
      fenceThoseWhoLeft();
    }
  }

  /**
   * Aborts the open transactions of workers that have left the group. Until a dead worker's
   * transaction times out, it holds up its partitions' next owner and every reader of its replies.
   *
   * <p>This only saves time. The group's generation already keeps a worker that has left from
   * committing, so a failure here is logged and let go.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the last stage handles every failure
  private void fenceThoseWhoLeft() {
    // Transactions are listed before members, so a worker that joins in between is seen as one.
    wiring
        .cluster()
        .openTransactions()
        .thenCompose(open -> group().thenCompose(group -> fence(open, group)))
        .exceptionally(
            failure -> {
              LOG.info(
                  "could not fence the workers that left, so their transactions must time out: {}",
                  Failures.describe(failure));
              return false;
            });
  }

  private CompletableFuture<Boolean> fence(Set<String> transactionalIds, Group group) {
    ThreadIds self = wiring.ids();
    var left = new HashSet<>(transactionalIds);
    left.removeIf(id -> !self.isOfSameGroup(id) || id.equals(self.transactionalId()));
    for (Group.Member member : group.members()) {
      ThreadIds.of(self.topics(), member).ifPresent(ids -> left.remove(ids.transactionalId()));
    }
    if (left.isEmpty()) {
      return CompletableFuture.completedFuture(false);
    }
    LOG.info(
        "aborting the open transactions of {}, which left the group. Until now, jobs and replies behind them on their partitions could not be read",
        Printable.of(left.toString()));
    return wiring.cluster().fence(left).thenApply(done -> true);
  }

  /** The next owner then starts from a settled offset, and the other lanes lose nothing. */
  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    if (!closing && !partitions.isEmpty()) {
      try {
        batch.commitOrUndo();
      } finally {
        lanes.remove(partitions); // the consumer takes them away even if its listener throws
      }
      LOG.info("gave up partitions {}", numbers(partitions));
    }
  }

  /** The consumer also calls this, with no partitions, when it has to repeat its first join. */
  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    joined = false;
    stable = false;
    isMember.cancel();
    view.cancel();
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
