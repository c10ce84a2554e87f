package dev.puzzleq.handlers.ninja;

import dev.puzzleq.api.Puzzle;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.RouteCheck;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.ninja.Crossing;
import dev.puzzleq.solvers.ninja.Facing;
import dev.puzzleq.solvers.ninja.Guard;
import dev.puzzleq.solvers.ninja.Hall;
import dev.puzzleq.solvers.ninja.NinjaText;
import dev.puzzleq.solvers.ninja.RouteVerdict;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

public final class NinjaHandler implements Handler.SometimesSlow, Puzzle {
  private static final Set<String> FIELDS = Set.of("guards", "input", "check");

  /** The search takes time in proportion to the halls' area: about 2 ms for this much. */
  private static final long SLOW_AREA = 200 * 200;

  /** Reading this much takes as long. */
  private static final int SLOW_CHARACTERS = 100_000;

  @Override
  public boolean isSlow(Value request) {
    try {
      Value form = request.sets("check") ? request.get("check") : request;
      if (!form.sets("input")) {
        return Math.pow(form.get("n").asInt(), 2) >= SLOW_AREA;
      }
      String text = form.get("input").asString();
      if (text.length() >= SLOW_CHARACTERS) {
        return true;
      }
      var area = new LongAdder();
      NinjaText.read(Text.job(text), hall -> area.add((long) hall.n() * hall.n()));
      return area.sum() >= SLOW_AREA;
    } catch (InvalidField | RuleViolation quickToRefuse) {
      return false;
    }
  }

  @Override
  public String name() {
    return Ninja.PUZZLE;
  }

  @Override
  public Set<String> requestFields() {
    return FIELDS;
  }

  @Override
  public Message handle(Value request) {
    if (hasRoute(request)) {
      Solving.refuseBeside(request, "check", "n", "guards", "input");
      return Solving.run("check.", () -> check(RouteCheck.read(request)));
    }
    return Solving.hasText(request)
        ? Solving.text(request, NinjaText::solve, "n", "guards")
        : Solving.run(() -> solve(Ninja.read(request)));
  }

  public static Ninja.Outcome solve(Ninja job) {
    return hall(job)
        .cross()
        .<Ninja.Outcome>map(
            route -> new Ninja.Succeeds(route.seconds(), route.entry(), route.moves()))
        .orElseGet(Ninja.Fails::new);
  }

  public static RouteCheck.Verdict check(RouteCheck job) {
    RouteVerdict verdict = hall(job.hall()).check(new Crossing(job.entry(), job.moves()));
    if (verdict instanceof RouteVerdict.Fault fault) {
      return new RouteCheck.Fault(fault.move(), fault.message());
    }
    var crossed = (RouteVerdict.Crossed) verdict;
    return new RouteCheck.Crossed(crossed.seconds(), crossed.earliest());
  }

  /** A check holds either a hall and a route, or a text and an output. */
  private static boolean hasRoute(Value request) {
    if (!request.sets("check")) {
      return false;
    }
    Value check = request.get("check");
    Solving.refuseBeside(check, "input", "n", "guards", "entry", "moves");
    return !check.sets("input") && (check.has("n") || check.has("moves"));
  }

  private static Hall hall(Ninja job) {
    List<Guard> guards =
        job.guards().stream()
            .map(
                guard ->
                    new Guard(guard.row(), guard.column(), Facing.valueOf(guard.facing().name())))
            .toList();
    return new Hall(job.n(), guards);
  }
}
