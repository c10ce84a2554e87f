package dev.puzzleq.contest.picture;

import java.util.ArrayList;
import java.util.List;

/** A route of horizontal and vertical strokes, in pixels. It keeps only the corners that show. */
final class Line {
  private static final double FINEST_STEP = 0.25;
  private static final double SHORTEST_WITH_ARROW = 36;

  private record Point(double x, double y) {}

  private final List<Point> corners = new ArrayList<>();
  private int lastStop;

  Line(double x, double y) {
    corners.add(new Point(x, y));
  }

  void to(double x, double y) {
    var next = new Point(x, y);
    int last = corners.size() - 1;
    if (distance(corners.get(last), next) < FINEST_STEP) {
      return;
    }
    if (last > lastStop
        && heading(corners.get(last - 1), corners.get(last)) == heading(corners.get(last), next)) {
      corners.remove(last);
    }
    corners.add(next);
  }

  /** Ends the stroke here even if the route goes straight on, so that no arrow lands here. */
  void stop() {
    lastStop = corners.size() - 1;
  }

  void draw(Sheet sheet, double width) {
    var points = new StringBuilder();
    for (Point corner : corners) {
      points.append(Sheet.number(corner.x())).append(',');
      points.append(Sheet.number(corner.y())).append(' ');
    }
    sheet.add(
        "<polyline class='route' fill='none' stroke='%s' stroke-width='%s' stroke-linecap='round'"
            + " stroke-linejoin='round' points='%s'/>",
        Sheet.ROUTE, width, points.toString().strip());
  }

  /**
   * Each arrow is past the middle of its stroke, so the arrows of a way there and back do not
   * overlap.
   */
  void drawArrows(Sheet sheet) {
    for (int i = 1; i < corners.size(); i++) {
      Point from = corners.get(i - 1);
      Point to = corners.get(i);
      if (distance(from, to) >= SHORTEST_WITH_ARROW) {
        sheet.add(
            "<path d='M-6-7 7 0-6 7z' fill='%s' transform='translate(%s %s) rotate(%s)'/>",
            Sheet.ROUTE,
            0.4 * from.x() + 0.6 * to.x(),
            0.4 * from.y() + 0.6 * to.y(),
            heading(from, to));
      }
    }
  }

  private static double distance(Point from, Point to) {
    return Math.hypot(to.x() - from.x(), to.y() - from.y());
  }

  private static long heading(Point from, Point to) {
    return Math.round(Math.toDegrees(Math.atan2(to.y() - from.y(), to.x() - from.x())));
  }
}
