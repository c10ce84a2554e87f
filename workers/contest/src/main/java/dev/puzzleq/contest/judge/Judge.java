package dev.puzzleq.contest.judge;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contest.sandbox.Allowance;
import dev.puzzleq.contest.sandbox.Launch;
import dev.puzzleq.contest.sandbox.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Runs programs on an exam's tests. */
public final class Judge {
  private final Exam exam;
  private final Sandbox sandbox;
  private final Allowance limits;
  private final Runnable afterTest;

  /** {@code afterTest} is called for each test of each program, on any thread. */
  public Judge(Exam exam, Sandbox sandbox, Allowance limits, Runnable afterTest) {
    this.exam = exam;
    this.sandbox = sandbox;
    this.limits = limits;
    this.afterTest = afterTest;
  }

  public Scorecard judge(String student, Launch program) {
    return score(student, trial -> trial.run(sandbox, program, limits));
  }

  /** Judges one submission on each core. The cards are in the submissions' order. */
  public List<Scorecard> judge(List<HandIn> submissions) {
    ExecutorService cores =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<CompletableFuture<Scorecard>> cards =
          submissions.stream()
              .map(submission -> CompletableFuture.supplyAsync(() -> judge(submission), cores))
              .toList();
      return cards.stream().map(CompletableFuture::join).toList();
    } finally {
      cores.shutdownNow();
    }
  }

  private Scorecard judge(HandIn submission) {
    try {
      return judge(submission.student(), submission.build(sandbox));
    } catch (NotAProgram failure) {
      return score(submission.student(), trial -> failure.outcome());
    }
  }

  private Scorecard score(String student, Function<Trial, Finding> test) {
    Map<Trial, Finding> outcomes = new HashMap<>();
    for (Trial trial : exam.inOrderOfPlay()) {
      outcomes.put(trial, test.apply(trial));
      afterTest.run();
    }
    return new Scorecard(
        student,
        exam,
        exam.trials().stream()
            .map(trial -> new Scorecard.Row(trial, requireNonNull(outcomes.get(trial))))
            .toList());
  }
}
