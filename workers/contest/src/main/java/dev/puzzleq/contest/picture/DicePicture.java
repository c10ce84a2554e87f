package dev.puzzleq.contest.picture;

import static dev.puzzleq.contest.picture.Sheet.PANEL;
import static dev.puzzleq.contest.picture.Sheet.PLOT;

import dev.puzzleq.solvers.dice.Landing;
import dev.puzzleq.solvers.dice.Leg;
import dev.puzzleq.solvers.dice.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;

/** A die's path to scale, north up, with the final face where it ends. */
public final class DicePicture {
  private static final int MARGIN = 40;
  private static final int MAX_RULED_SPAN = 24;
  private static final int MAX_LEGS_WITH_ARROWS = 60;

  /** For 1 to 6 dots, the places that have one, in a 3×3 square numbered row by row. */
  private static final List<String> FACES = List.of("4", "26", "246", "0268", "02468", "023568");

  private record Point(long x, long y) {}

  private final List<Point> corners = new ArrayList<>(List.of(new Point(0, 0)));
  private final LongSummaryStatistics xs;
  private final LongSummaryStatistics ys;
  private final long span;
  private final double scale;
  private final Sheet sheet;

  private DicePicture(Route route, Sheet sheet) {
    this.sheet = sheet;
    for (Leg leg : route.legs()) {
      Point last = corners.get(corners.size() - 1);
      corners.add(new Point(last.x() + leg.dx(), last.y() + leg.dy()));
    }
    xs = corners.stream().mapToLong(Point::x).summaryStatistics();
    ys = corners.stream().mapToLong(Point::y).summaryStatistics();
    span = Math.max(4, Math.max(xs.getMax() - xs.getMin(), ys.getMax() - ys.getMin()));
    scale = (PLOT - 2.0 * MARGIN) / span;
  }

  public static String of(Route route, Landing landing) {
    String dots = Sheet.counted(landing.dots(), "dot");
    var sheet = new Sheet("dice", dots + " at (" + landing.x() + "," + landing.y() + ")");
    sheet.answer(dots + " on top");
    sheet.note("x = " + landing.x());
    sheet.note("y = " + landing.y());
    long rolls = route.legs().stream().mapToLong(leg -> Math.abs(leg.dx() + leg.dy())).sum();
    sheet.note(Sheet.counted(rolls, "roll"));
    new DicePicture(route, sheet).draw(landing);
    return sheet.finish();
  }

  private void draw(Landing landing) {
    sheet.add("<rect width='%s' height='%s' rx='6' fill='%s'/>", PLOT, PLOT, Sheet.FLOOR);
    rule();
    path();
    start(left(0), top(0));
    face(left(landing.x()), top(landing.y()), landing.dots());
    sheet.down(16);
    start(PANEL + 16, sheet.legend("start, at (0,0)"));
    face(PANEL + 16, sheet.legend("end"), landing.dots());
  }

  private void rule() {
    if (span > MAX_RULED_SPAN) {
      sheet.add(
          "<path d='M%s 0v%sM0 %sh%s' stroke='%s'/>", left(0), PLOT, top(0), PLOT, Sheet.STONE);
      sheet.label(PLOT / 2.0, -16, "y from " + ys.getMin() + " to " + ys.getMax() + ", north up");
      sheet.label(PLOT / 2.0, PLOT + 16, "x from " + xs.getMin() + " to " + xs.getMax());
      return;
    }
    for (long i = -2 * span; i <= 2 * span; i++) {
      if (left(i) > 0 && left(i) < PLOT) {
        sheet.add("<path d='M%s 0v%s' stroke='%s'/>", left(i), PLOT, Sheet.STONE);
        sheet.label(left(i), PLOT + 16, i);
      }
      if (top(i) > 0 && top(i) < PLOT) {
        sheet.add("<path d='M0 %sh%s' stroke='%s'/>", top(i), PLOT, Sheet.STONE);
        sheet.label(-18, top(i), i);
      }
    }
  }

  private void path() {
    boolean sparse = corners.size() <= MAX_LEGS_WITH_ARROWS;
    var line = new Line(left(0), top(0));
    corners.forEach(corner -> line.to(left(corner.x()), top(corner.y())));
    line.draw(sheet, sparse ? 4 : 1.5);
    if (sparse) {
      line.drawArrows(sheet);
    }
  }

  private void start(double x, double y) {
    sheet.add(
        "<circle cx='%s' cy='%s' r='8' fill='%s' stroke='%s' stroke-width='3'/>",
        x, y, Sheet.BACKGROUND, Sheet.INK);
  }

  private void face(double x, double y, int dots) {
    sheet.add("<g class='face' transform='translate(%s %s)'>", x, y);
    sheet.add("<rect x='-16' y='-16' width='32' height='32' rx='6' fill='%s'/>", Sheet.INK);
    for (int place : FACES.get(dots - 1).chars().map(digit -> digit - '0').toArray()) {
      sheet.add(
          "<circle cx='%s' cy='%s' r='3' fill='%s'/>",
          place % 3 * 8 - 8, place / 3 * 8 - 8, Sheet.BACKGROUND);
    }
    sheet.add("</g>");
  }

  private double left(long x) {
    return PLOT / 2.0 + (x - (xs.getMin() + xs.getMax()) / 2.0) * scale;
  }

  private double top(long y) {
    return PLOT / 2.0 - (y - (ys.getMin() + ys.getMax()) / 2.0) * scale;
  }
}
