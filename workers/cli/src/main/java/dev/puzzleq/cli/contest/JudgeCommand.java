package dev.puzzleq.cli.contest;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.contest.files.Outputs;
import dev.puzzleq.contest.judge.Cases;
import dev.puzzleq.contest.judge.Exam;
import dev.puzzleq.contest.judge.HandIn;
import dev.puzzleq.contest.judge.Judge;
import dev.puzzleq.contest.judge.Marks;
import dev.puzzleq.contest.judge.Scorecard;
import dev.puzzleq.contest.sandbox.Allowance;
import dev.puzzleq.contest.sandbox.Launch;
import dev.puzzleq.contest.sandbox.Sandbox;
import dev.puzzleq.contest.sandbox.Workspace;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Solver;
import dev.puzzleq.contracts.internal.Exit;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "judge",
    customSynopsis = {
      "puzzleq judge PUZZLE [OPTIONS] -- COMMAND...",
      "       puzzleq judge PUZZLE [OPTIONS] --submissions DIR"
    },
    description = {
      "Run a program, or a whole class's, on a puzzle's tests, in a sandbox.",
      "In a report, ! is standard error, > a saper program and < its referee."
    },
    footer = {
      "  puzzleq judge wallgrid --submissions handed-in --csv marks.csv",
      "  puzzleq judge saper -- python3 player.py"
    })
public final class JudgeCommand extends ContestCommand {
  @Parameters(
      index = "1..*",
      paramLabel = "COMMAND",
      description = "The program and its arguments. It sees only the files that they name.")
  List<String> command = new ArrayList<>();

  @Option(
      names = "--submissions",
      paramLabel = "DIR",
      description = "Judge each file or folder in DIR as one student's Python, Java, C or C++.")
  @Nullable Path submissions;

  @Option(names = "--csv", paramLabel = "FILE", description = "Save the marks for a spreadsheet.")
  @Nullable Path csv;

  @Option(
      names = "--json",
      fallbackValue = "true",
      description = "Print a line of JSON for each program.")
  boolean json;

  @Option(
      names = "--tests",
      paramLabel = "DIR",
      description = "Use the .in files in DIR (default: those that `tests` writes).")
  @Nullable Path tests;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description =
          "The seed of the tests (default: 1), or of the order of saper's games (default: random).")
  @Nullable Long seed;

  @Option(
      names = "--adversary",
      fallbackValue = "true",
      description = "For saper: add a game against the adversary, in which luck never wins.")
  boolean adversary;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "CPU time for each test (default: 1 for dice, 3 for ninja, else 2).")
  @Nullable Double timeLimit;

  @Option(
      names = "--memory-limit",
      paramLabel = "MB",
      description = "Memory for each test (default: 512).")
  int memoryLimit = 512;

  @Option(
      names = "--with",
      paramLabel = "PATH",
      description = "Let COMMAND read this file or folder too. May be repeated.")
  List<Path> extraFiles = new ArrayList<>();

  @Option(
      names = "--no-sandbox",
      fallbackValue = "true",
      description = "Run programs that you trust with your own rights.")
  boolean trusted;

  @Mixin SolverOptions where = new SolverOptions();

  @Override
  int run(Contest contest) {
    if (json) {
      Stderr.keepOutOfData();
    }
    checkUsage(contest.isLive());
    var limits =
        new Allowance(
            timeLimit == null
                ? contest.timeLimit()
                : ClientOptions.seconds("--time-limit", timeLimit),
            memoryLimit);
    List<HandIn> students =
        submissions == null ? List.of() : HandIn.in(submissions, contest, given(csv, tests));
    return where.use(
        solver -> {
          try (var parts = new Parts(false)) {
            Workspace workspace = parts.add(new Workspace());
            Sandbox sandbox =
                parts.add(
                    trusted
                        ? Sandbox.trusting(workspace)
                        : Sandbox.confining(workspace, given(submissions, tests)));
            HandIn.requireCompilers(students, sandbox);
            Launch program = command.isEmpty() ? null : sandbox.command(command, extraFiles);
            Exam exam = parts.add(exam(contest, workspace, solver));
            List<Scorecard> cards = new ArrayList<>();
            // The file is opened first, so that a wrong name does not cost a whole run.
            withCsv(
                line -> {
                  cards.addAll(judge(exam, sandbox, limits, program, students));
                  line.accept(Marks.header(exam));
                  cards.stream().map(Marks::row).forEach(line);
                });
            printCards(cards);
            return cards.stream().allMatch(Scorecard::passedAll) ? Exit.OK : Exit.FAILED;
          }
        });
  }

  private void checkUsage(boolean live) {
    Exit.refuse(
        command.isEmpty() == (submissions == null), "give either -- COMMAND or --submissions DIR");
    Exit.refuse(live && tests != null, puzzle + " has no input; leave out --tests");
    Exit.refuse(!live && adversary, puzzle + " has no adversary; leave out --adversary");
    Exit.refuse(
        command.isEmpty() && !extraFiles.isEmpty(), "--with is for a COMMAND; leave it out");
    Exit.refuse(
        memoryLimit < 16, "--memory-limit is " + memoryLimit + "; it must be 16 MB or more");
  }

  private Exam exam(Contest contest, Workspace workspace, Solver solver) {
    if (contest.isLive()) {
      long order = seed != null ? seed : new SecureRandom().nextInt(Integer.MAX_VALUE);
      return Exam.ofGames(adversary, order, solver);
    }
    Path folder = tests;
    if (folder == null) {
      folder = workspace.newFolder();
      Cases.write(contest, requireNonNullElse(seed, Cases.DEFAULT_SEED), folder);
    }
    return Exam.ofFiles(contest, folder, solver);
  }

  private List<Scorecard> judge(
      Exam exam,
      Sandbox sandbox,
      Allowance limits,
      @Nullable Launch program,
      List<HandIn> students) {
    long total = (long) exam.size() * Math.max(1, students.size());
    var done = new AtomicLong();
    try (var progress = new Progress("judging", false)) {
      var judge =
          new Judge(exam, sandbox, limits, () -> progress.update(done.incrementAndGet(), total));
      return program == null
          ? judge.judge(students)
          : List.of(judge.judge(String.join(" ", command), program));
    }
  }

  private void withCsv(Consumer<Consumer<String>> write) {
    if (csv == null) {
      write.accept(line -> {});
    } else {
      Outputs.save(csv, write);
    }
  }

  private void printCards(List<Scorecard> cards) {
    boolean several = submissions != null;
    for (Scorecard card : cards) {
      List<String> lines =
          json ? List.of(card.json(several)) : several ? card.summary() : card.lines();
      print(lines);
    }
    if (several && !json) {
      long perfect = cards.stream().filter(Scorecard::passedAll).count();
      print(List.of(perfect + " of " + cards.size() + " submissions passed every test"));
    }
  }

  private static List<Path> given(@Nullable Path first, @Nullable Path second) {
    return Stream.concat(Stream.ofNullable(first), Stream.ofNullable(second)).toList();
  }
}
