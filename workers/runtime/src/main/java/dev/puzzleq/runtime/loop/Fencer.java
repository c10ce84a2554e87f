package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.ThreadIds;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Aborts the open transactions of workers that have left the group. Until a dead worker's
 * transaction times out, it holds up its partitions' next owner and every reader of its replies.
 *
 * <p>This only saves time. The group's generation already keeps a worker that has left from
 * committing, so a failure here is logged and let go.
 */
record Fencer(Cluster cluster, ThreadIds self) {
  private static final Logger LOG = LoggerFactory.getLogger(Fencer.class);

  /** Transactions are listed before members, so a worker that joins in between is seen as one. */
  @SuppressWarnings("FutureReturnValueIgnored") // the last stage handles every failure
  void fenceThoseWhoLeft() {
    cluster
        .openTransactions()
        .thenApply(this::ofOtherThreadsInTheGroup)
        .thenCompose(
            open ->
                open.isEmpty()
                    ? CompletableFuture.completedFuture(open)
                    : cluster.group(self.group()).thenApply(group -> notOfMembers(open, group)))
        .thenCompose(this::fence)
        .exceptionally(
            failure -> {
              LOG.info(
                  "could not fence the workers that left, so their transactions must time out: {}",
                  Failures.describe(failure));
              return false;
            });
  }

  private Set<String> ofOtherThreadsInTheGroup(Set<String> ids) {
    return ids.stream()
        .filter(id -> self.isOfSameGroup(id) && !id.equals(self.transactionalId()))
        .collect(Collectors.toSet());
  }

  /** None if a member does not tell its transactional id, since any of them could be its own. */
  private Set<String> notOfMembers(Set<String> ids, Group group) {
    var left = new HashSet<>(ids);
    for (Group.Member member : group.members()) {
      ThreadIds.of(self.topics(), member)
          .ifPresentOrElse(known -> left.remove(known.transactionalId()), left::clear);
    }
    return left;
  }

  private CompletableFuture<Boolean> fence(Set<String> ids) {
    if (ids.isEmpty()) {
      return CompletableFuture.completedFuture(false);
    }
    LOG.info(
        "aborting the open transactions of {}, which left the group", Printable.of(ids.toString()));
    return cluster.fence(ids).thenApply(done -> true);
  }
}
