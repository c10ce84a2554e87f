package dev.puzzleq.cli.judge;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.solvers.saper.Cell;
import dev.puzzleq.solvers.saper.Referee;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "judge",
    customSynopsis = "puzzleq judge saper [OPTIONS] -- COMMAND...",
    description = {
      "Referee a saper program on all eight boards.",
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
      description = "The program and its arguments, started once for each board.")
  List<String> command = new ArrayList<>();

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "For each game, by the clock and with start-up (default: 2).")
  double timeLimit = 2;

  @Override
  public Integer call() {
    if (!puzzle.equals(Saper.PUZZLE)) {
      throw new Exit(
          Exit.USAGE,
          puzzle + " is not played live; use `puzzleq check " + puzzle + " INPUT OUTPUT` instead");
    }
    Duration limit = limit();
    List<Cell> boards = Referee.boards();
    int won = 0;
    try (var parts = new Parts(false)) {
      Contestant contestant = parts.add(new Contestant(command));
      for (Cell bomb : boards) {
        Match.Result result = contestant.play(bomb, limit);
        print(bomb, result);
        won += result.verdict() == Verdict.ACCEPTED ? 1 : 0;
      }
    }
    Stdout.line("won " + won + " of " + boards.size());
    Stdout.flush();
    return won == boards.size() ? Exit.OK : Exit.FAILED;
  }

  private Duration limit() {
    if (!(timeLimit >= 0.001 && timeLimit <= 1_000_000)) {
      throw new Exit(
          Exit.USAGE,
          "--time-limit is " + timeLimit + "; it must be from 0.001 to 1000000 seconds");
    }
    return Duration.ofMillis(Math.round(timeLimit * 1000));
  }

  private static void print(Cell bomb, Match.Result result) {
    Stdout.line("bomb at (" + bomb.row() + "," + bomb.column() + "): " + result.verdict().words());
    if (result.verdict() != Verdict.ACCEPTED) {
      result.transcript().forEach(line -> Stdout.line("  " + Printable.of(line)));
    }
    if (result.verdict() == Verdict.TIME_LIMIT && result.transcript().isEmpty()) {
      Stdout.line("  no line arrived; does the program flush its output?");
    }
    Stdout.flush();
  }
}
