package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contest.check.AnswerChecker;
import dev.puzzleq.contest.check.GradedOutput;
import dev.puzzleq.contest.files.Folders;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.sandbox.Allowance;
import dev.puzzleq.contest.sandbox.Launch;
import dev.puzzleq.contest.sandbox.Run;
import dev.puzzleq.contest.sandbox.Sandbox;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Solver;
import dev.puzzleq.contracts.Check;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.solvers.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** A test that is an input file. The output is graded as it arrives, as {@code check} grades it. */
record FileTrial(String name, Path input, AnswerChecker checker) implements Trial {
  private static final char CTRL_Z = 0x1A;

  /** Solves the input. If a {@code .ans} file lies beside it, the two must agree. */
  static FileTrial of(Contest contest, Path input, List<Path> neighbours, Solver solver) {
    String name = FilenameUtils.removeExtension(Folders.name(input));
    var checker = new AnswerChecker(out -> solver.solve(contest, new Input(input), out));
    for (Path file : neighbours) {
      if (Folders.name(file).equalsIgnoreCase(name + ".ans")) {
        GradedOutput answers = checker.check(new Input(file));
        if (!answers.correct()) {
          throw Exit.usage(answers.alone().get(0) + "; correct this file or remove it");
        }
      }
    }
    return new FileTrial(name, input, checker);
  }

  @Override
  public void identify(JsonOut out) {
    out.put("name", name);
  }

  @Override
  public Finding run(Sandbox sandbox, Launch program, Allowance limits) {
    try (Run run = sandbox.start(program, limits, 2 * checker.size() + SPARE_OUTPUT_BYTES)) {
      var score = new CompletableFuture<Check.Score>();
      run.feed(this::writePlainInput);
      run.watch(() -> score.complete(checker.score(Text.of(run.output()))));
      return Finding.ofFailed(run, limits)
          .orElseGet(() -> outcome(score.join().fault()))
          .withTranscript(List.of(), run);
    }
  }

  /** Our solver forgives what editors leave in a text, but a student's program need not. */
  private void writePlainInput(OutputStream pipe) throws IOException {
    try (Reader text = Source.decode(input);
        Writer plain = new OutputStreamWriter(pipe, UTF_8)) {
      char[] buffer = new char[8192];
      char previous = 0;
      for (int read = text.read(buffer); read >= 0; read = text.read(buffer)) {
        int kept = 0;
        for (int i = 0; i < read; i++) {
          char c = buffer[i];
          if (c != CTRL_Z && !(c == '\n' && previous == '\r')) {
            buffer[kept++] = plain(c);
          }
          previous = c;
        }
        plain.write(buffer, 0, kept);
      }
    }
  }

  private static char plain(char c) {
    if (c == '\r' || c == '\n') {
      return '\n';
    }
    return Text.isSpace(c) ? ' ' : Text.isMinus(c) ? '-' : c;
  }

  private static Finding outcome(Check.@Nullable Fault fault) {
    return fault == null
        ? Finding.ACCEPTED
        : new Finding(Verdict.WRONG_ANSWER, List.of(), AnswerChecker.describe(fault), fault);
  }

  @Override
  public void close() {
    checker.close();
  }
}
