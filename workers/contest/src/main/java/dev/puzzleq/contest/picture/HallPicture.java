package dev.puzzleq.contest.picture;

import static dev.puzzleq.contest.picture.Sheet.PANEL;
import static dev.puzzleq.contest.picture.Sheet.PLOT;

import dev.puzzleq.solvers.ninja.Crossing;
import dev.puzzleq.solvers.ninja.Facing;
import dev.puzzleq.solvers.ninja.Guard;
import dev.puzzleq.solvers.ninja.Hall;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A hall from above with its front at the bottom: the guards at second 0, and the ninja's route.
 */
public final class HallPicture {
  private static final String GUARD = "#fb7185";
  private static final String WAIT = "#fbbf24";
  private static final String CURTAIN = "#4c3a8f";

  /** A narrower square has no room for a number. */
  private static final double DETAIL_PIXELS = 18;

  private static final double PILLAR_PIXELS = 3;

  private record Square(int row, int column) {
    Square after(char move) {
      return switch (move) {
        case 'B' -> new Square(row + 1, column);
        case 'F' -> new Square(row - 1, column);
        case 'L' -> new Square(row, column - 1);
        case 'R' -> new Square(row, column + 1);
        default -> this;
      };
    }
  }

  private final Hall hall;
  private final Sheet sheet;
  private final int backRow;
  private final double square;
  private final boolean detailed;

  private HallPicture(Hall hall, Sheet sheet) {
    this.hall = hall;
    this.sheet = sheet;
    this.backRow = 2 * hall.n();
    this.square = PLOT / (backRow + 1.0);
    this.detailed = square >= DETAIL_PIXELS;
  }

  public static String of(Hall hall, Optional<Crossing> crossing) {
    String answer = crossing.map(way -> "succeeds in " + way.seconds() + " s").orElse("fails");
    var sheet = new Sheet("ninja", answer);
    sheet.answer(answer);
    sheet.note("n = " + hall.n() + ", " + Sheet.counted(hall.guards().size(), "guard"));
    sheet.note("Guards turn clockwise every 4 s.");
    sheet.note("A step takes 2 s.");
    var picture = new HallPicture(hall, sheet);
    picture.building();
    picture.guards();
    crossing.ifPresent(picture::route);
    picture.legend(crossing.isPresent());
    return sheet.finish();
  }

  private void building() {
    double side = PLOT - 2 * square;
    sheet.add(
        "<rect id='floor' x='%s' y='%s' width='%s' height='%s' fill='%s'/>",
        square, square, side, side, Sheet.FLOOR);
    sheet.add("<clipPath id='hall'><use href='#floor'/></clipPath>");
    sheet.add(
        "<path d='M%s %sh%sM%s %sh%s' stroke='%s' stroke-width='%s'/>",
        square, y(0), side, square, y(backRow), side, CURTAIN, Math.max(square, 6));
    sheet.label(PLOT / 2.0, -16, "back");
    sheet.label(PLOT / 2.0, PLOT + (detailed ? 28 : 16), "front");
    // Each row of pillars is one dashed line.
    for (int row = 2; row < backRow && square >= PILLAR_PIXELS; row += 2) {
      sheet.add(
          "<path d='M%s %sH%s' stroke='%s' stroke-width='%s' stroke-dasharray='%s'/>",
          2 * square,
          y(row),
          PLOT - 2 * square,
          Sheet.STONE,
          square,
          String.valueOf((float) square));
    }
    for (int i = 1; i < backRow && detailed; i += 2) {
      sheet.label(x(i), PLOT + 12, i);
      sheet.label(square - 16, y(i), i);
    }
  }

  private void guards() {
    sheet.add(
        "<defs><linearGradient id='gaze'><stop stop-color='%s' stop-opacity='.7'/>"
            + "<stop offset='1' stop-color='%s' stop-opacity='0'/></linearGradient>",
        GUARD, GUARD);
    sheet.add(
        "<g id='guard'><path d='M0 0 5-1.7v3.4z' fill='url(#gaze)'/>"
            + "<path d='M.6-.8 1.7 0 .6.8a1 1 0 1 1 0-1.6' fill='%s'/></g></defs>",
        GUARD);
    double size = Math.max(square * 0.24, hall.guards().size() > 1_000 ? 1 : 2.2);
    sheet.add("<g class='guards' clip-path='url(#hall)'>");
    for (Guard guard : hall.guards()) {
      guard(x(guard.column()), y(guard.row()), guard.facing(), size);
    }
    sheet.add("</g>");
  }

  private void guard(double x, double y, Facing facing, double size) {
    int degrees =
        switch (facing) {
          case RIGHT -> 0;
          case FRONT -> 90;
          case LEFT -> 180;
          case BACK -> 270;
        };
    sheet.add(
        "<use href='#guard' transform='translate(%s %s) rotate(%s) scale(%s)'/>",
        x, y, degrees, size);
  }

  private void route(Crossing crossing) {
    var at = new Square(0, crossing.entry());
    var line = new Line(x(at.column()), y(0));
    Map<Square, Integer> secondsWaited = new LinkedHashMap<>();
    for (int step = 0; step < crossing.moves().length(); step++) {
      Square next = at.after(crossing.moves().charAt(step));
      if (next.equals(at)) {
        secondsWaited.merge(at, 2, Integer::sum);
        line.stop();
      }
      at = next;
      line.to(x(at.column()), y(at.row()));
    }
    line.draw(sheet, detailed ? 5 : 2);
    if (detailed) {
      line.drawArrows(sheet);
    }
    end(x(crossing.entry()), y(0));
    end(x(at.column()), y(backRow));
    sheet.add("<g class='waits'>");
    secondsWaited.forEach((place, seconds) -> pause(x(place.column()), y(place.row()), seconds));
    sheet.add("</g>");
  }

  private void end(double x, double y) {
    sheet.add("<circle cx='%s' cy='%s' r='%s' fill='%s'/>", x, y, detailed ? 8 : 5, Sheet.ROUTE);
  }

  private void pause(double x, double y, int seconds) {
    double radius = detailed ? Math.min(13, square / 2) : 2.5;
    sheet.add("<circle cx='%s' cy='%s' r='%s' fill='%s'/>", x, y, radius, WAIT);
    if (detailed) {
      sheet.add(
          "<text x='%s' y='%s' font-size='14' font-weight='bold' text-anchor='middle'>%s</text>",
          x, y + 5, seconds);
    }
  }

  private void legend(boolean hasRoute) {
    sheet.down(16);
    if (hasRoute) {
      sheet.add(
          "<path d='M%s %sh24' stroke='%s' stroke-width='5' stroke-linecap='round'/>",
          PANEL + 2, sheet.legend("an earliest unseen route"), Sheet.ROUTE);
      pause(PANEL + 14, sheet.legend(detailed ? "a wait, in seconds" : "a wait"), 2);
    }
    guard(PANEL + 7, sheet.legend("a guard, at second 0"), Facing.RIGHT, 6);
    sheet.swatch(square >= PILLAR_PIXELS ? "a pillar" : "pillars: too small to show", Sheet.STONE);
    sheet.swatch("behind a curtain", CURTAIN);
  }

  private double x(int column) {
    return (column + 0.5) * square;
  }

  private double y(int row) {
    return PLOT - (row + 0.5) * square;
  }
}
