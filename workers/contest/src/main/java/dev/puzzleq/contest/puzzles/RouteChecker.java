package dev.puzzleq.contest.puzzles;

import dev.puzzleq.contest.check.Checker;
import dev.puzzleq.contest.check.GradedOutput;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.solve.Solver;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.RouteCheck;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.handlers.ninja.NinjaHandler;
import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.ninja.Crossing;
import dev.puzzleq.solvers.ninja.Hall;
import dev.puzzleq.solvers.ninja.NinjaText;
import java.util.ArrayList;
import java.util.List;

/** Checks routes, written like {@code 3 BBBB}, through the one hall of a ninja text. */
final class RouteChecker implements Checker {
  private final Ninja hall;
  private final Solver solver;

  RouteChecker(Input input, Solver solver) {
    this.hall = NinjaContest.job(onlyHall(input));
    this.solver = solver;
  }

  @Override
  public GradedOutput check(Input output) {
    RouteCheck.Verdict verdict = output.grade(text -> verdict(output, text));
    String summary = describe(verdict);
    return new GradedOutput(output, verdict.correct(), List.of(summary), summary, verdict);
  }

  private RouteCheck.Verdict verdict(Input output, Text text) {
    Crossing route;
    try {
      route = NinjaText.readRoute(text);
    } catch (RuleViolation notARoute) {
      String place = "line " + notARoute.line() + ", column " + notARoute.column();
      return new RouteCheck.Fault(0, place + ": " + notARoute.getMessage());
    }
    var job = new RouteCheck(hall, route.entry(), route.moves());
    return solver.ask(output.name(), job, NinjaHandler::check);
  }

  private static String describe(RouteCheck.Verdict verdict) {
    if (verdict instanceof RouteCheck.Fault fault) {
      return (fault.move() == 0 ? "" : "move " + fault.move() + ": ") + fault.message();
    }
    var crossed = (RouteCheck.Crossed) verdict;
    return "correct in " + crossed.seconds() + " s; the earliest is " + crossed.earliest() + " s";
  }

  private static Hall onlyHall(Input input) {
    List<Hall> halls = new ArrayList<>();
    input.read(
        text ->
            NinjaText.read(
                text,
                hall -> {
                  if (!halls.isEmpty()) {
                    throw notOneHall(input, "several halls");
                  }
                  halls.add(hall);
                }));
    return halls.stream().findFirst().orElseThrow(() -> notOneHall(input, "no hall"));
  }

  private static Exit notOneHall(Input input, String found) {
    return Exit.usage(
        input.name() + " has " + found + "; a route is checked against a text with one hall");
  }
}
