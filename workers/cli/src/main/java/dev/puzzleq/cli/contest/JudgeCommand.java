package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contest.judge.Judge;
import dev.puzzleq.contest.judge.Scorecard;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.contracts.internal.Printable;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "judge",
    customSynopsis = "puzzleq judge saper [OPTIONS] -- COMMAND...",
    description = {
      "Referee a saper program on all eight boards, in a shuffled order.",
      "A lost game is shown: > is the program, < the referee, ! its standard error."
    },
    footer = {
      "  puzzleq judge saper -- python3 player.py",
      "  puzzleq judge saper --time-limit 5 -- ./puzzleq solve saper"
    })
public final class JudgeCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "saper",
      converter = PuzzleName.class,
      description = "The one puzzle that is played live.")
  String puzzle = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The program and its arguments, started once for each game.")
  List<String> command = new ArrayList<>();

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "The program's time for each game, start-up included (default: 2).")
  double timeLimit = 2;

  @Option(
      names = "--adversary",
      fallbackValue = "true",
      description = "Add a game against the adversary, in which luck never wins.")
  boolean adversary;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Play the games in the order that this number gives (default: a random one).")
  @Nullable Long seed;

  @Option(names = "--json", fallbackValue = "true", description = "Print the report as JSON.")
  boolean json;

  @Mixin SolverOptions where = new SolverOptions();

  @Override
  public Integer call() {
    if (!puzzle.equals(Saper.PUZZLE)) {
      throw new Exit(
          Exit.USAGE,
          puzzle + " is not played live; use `puzzleq check " + puzzle + " INPUT OUTPUT` instead");
    }
    Duration limit = ClientOptions.seconds("--time-limit", timeLimit);
    long order = seed != null ? seed : new SecureRandom().nextInt(Integer.MAX_VALUE);
    return where.use(
        solver -> {
          try (var parts = new Parts(false)) {
            return print(parts.add(new Judge(command, limit, solver)).play(order, adversary));
          }
        });
  }

  private int print(Scorecard card) {
    for (String line : json ? List.of(card.json()) : card.lines()) {
      Stdout.line(Printable.of(line));
    }
    Stdout.flush();
    return card.wonAll() ? Exit.OK : Exit.FAILED;
  }
}
