package dev.puzzleq.solvers.ninja;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The contest text: a count of halls, each {@code n k} and then k times {@code ROW COLUMN D}. */
public final class NinjaText {
  private static final long MAX_JOB_AREA = 10_000_000;
  private static final int MAX_MOVES = 1_000_000;
  private static final List<String> LETTERS = List.of("L", "B", "R", "F");
  private static final List<Facing> FACINGS = List.of(Facing.values());

  private final Text in;
  private long area;

  private NinjaText(Text in) {
    this.in = in;
  }

  public static void solve(Text in, Consumer<String> lines) {
    read(in, hall -> lines.accept(line(hall.cross().isPresent())));
  }

  /**
   * Hands over a file's halls as they are read. A job's halls wait until its whole text has been
   * read, so that a job over the limit is refused before any search.
   */
  public static void read(Text in, Consumer<Hall> halls) {
    NinjaText text = new NinjaText(in);
    List<Hall> heldBack = new ArrayList<>();
    Consumer<Hall> next = in.isJob() ? heldBack::add : halls;
    in.forEachCounted("halls", () -> next.accept(text.nextHall()));
    heldBack.forEach(halls);
  }

  /**
   * Reads a route such as {@code 3 BBBB}: the entry column, then the moves. White space between the
   * moves is skipped. Whether the other characters are moves is for {@link Hall#check} to say.
   */
  public static Crossing readRoute(Text in) {
    int entry = in.nextInt("the entry column");
    var moves = new StringBuilder();
    while (in.hasNext()) {
      in.nextPhrase("a move", ' ', MAX_MOVES)
          .chars()
          .filter(c -> !Text.isSpace(c))
          .forEach(c -> moves.append((char) c));
      if (moves.length() > MAX_MOVES) {
        String message = "the route has more than " + MAX_MOVES + " moves";
        throw RuleViolation.aboveLimit("moves", message).at(in.line(), in.column());
      }
    }
    return new Crossing(entry, moves.toString());
  }

  public static String line(boolean succeeds) {
    return succeeds ? "succeeds" : "fails";
  }

  private Hall nextHall() {
    int n = in.nextInt("a hall's size");
    in.check(() -> Posts.checkSize(n));
    area += (long) n * n;
    if (in.isJob() && area > MAX_JOB_AREA) {
      String message = "this hall takes the sum of n*n past 10^7; split the halls over more jobs";
      throw RuleViolation.aboveLimit("n", message).at(in.line(), in.column());
    }
    int count = in.nextInt("the number of guards");
    in.check(() -> Posts.checkCount(count));
    Posts posts = new Posts(n);
    List<Guard> guards = new ArrayList<>(count);
    while (guards.size() < count) {
      guards.add(nextGuard(posts));
    }
    return new Hall(n, guards);
  }

  private Guard nextGuard(Posts posts) {
    int row = in.nextInt("a guard's row");
    in.check(() -> posts.checkCoordinate("row", row));
    int column = in.nextInt("a guard's column");
    in.check(() -> posts.occupy(row, column));
    int facing = in.nextWord("a guard's facing, one of L, B, R and F", LETTERS);
    return new Guard(row, column, FACINGS.get(facing));
  }
}
