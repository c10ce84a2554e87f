package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import org.jspecify.annotations.Nullable;

/**
 * A handler as the jobs of one partition meet it. For each job the runner calls {@link #solve} at
 * most once, and then either {@link #keep} or {@link #discard}.
 */
public abstract sealed class Solver permits StatelessSolver, StatefulSolver {
  /** The request partition that has to run this job. */
  abstract int homeOf(Job job);

  /** The result of the earlier job that this one is a retry of, as JSON; null if there is none. */
  abstract byte @Nullable [] earlierResult(Job job, RetryTerms terms);

  abstract Message solve(Job job, Value request);

  /** Lets the job's changes take effect, or throws a rejection and keeps none of them. */
  abstract void keep(Job job, byte[] result, ReplyRules rules);

  abstract void discard();
}
