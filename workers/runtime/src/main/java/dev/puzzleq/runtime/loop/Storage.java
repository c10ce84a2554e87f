package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.StatelessSolver;
import dev.puzzleq.runtime.job.TopicFacts;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Where one thread's lanes get their state from. This is the one place where stateless and stateful
 * puzzles differ.
 */
sealed interface Storage permits NoStorage, TopicStorage {
  static Storage of(Wiring wiring, TopicFacts facts) {
    return wiring.puzzle() instanceof Puzzle.Stateful stateful
        ? new TopicStorage(stateful, wiring, facts)
        : new NoStorage(new StatelessSolver(((Puzzle.Stateless) wiring.puzzle()).handler()));
  }

  /** The state for a partition that the group has assigned. It is not yet restored. */
  LaneState open(TopicPartition partition);

  /** Forgets the state of the partitions that match. */
  void release(Predicate<TopicPartition> partitions);

  /** Works for a moment on lanes that are restoring, and starts those that are done. */
  void restore(List<Lane> restoring);

  /**
   * Throws unless a restore would find what these lanes have just sent, and all they had before.
   *
   * @param afterFailure a transaction has failed since the last commit
   */
  void checkBeforeCommit(List<Lane> lanes, boolean afterFailure);

  /** Called twice a second, between batches, with the lanes that are running. */
  void keepHouse(List<Lane> running);

  void close();
}
