package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import org.jspecify.annotations.Nullable;

/** Runs each job where it is. Nothing changes, so a retry simply runs again. */
public final class StatelessSolver extends Solver {
  private final Handler.Stateless handler;

  public StatelessSolver(Handler.Stateless handler) {
    this.handler = handler;
  }

  @Override
  int homeOf(Job job) {
    return job.record.partition();
  }

  @Override
  byte @Nullable [] earlierResult(Job job, RetryTerms terms) {
    return null;
  }

  @Override
  Message solve(Job job, Value request) {
    return handler.handle(request);
  }

  @Override
  void keep(Job job, byte[] result, ReplyRules rules) {}

  @Override
  void discard() {}
}
