package dev.puzzleq.contest.picture;

import static dev.puzzleq.contest.picture.Sheet.PLOT;

import java.util.ArrayDeque;
import java.util.List;

/** A wallgrid, with each room in one colour. */
public final class GridPicture {
  private static final List<String> COLOURS =
      List.of(
          "#5eead4", "#fbbf24", "#f472b6", "#60a5fa", "#a3e635", "#fb7c4c", "#c4a5fd", "#f1f5f9",
          "#22b573", "#ef4458", "#fde9a0");
  private static final int MAX_RULED_SIZE = 30;

  private final List<String> rows;
  private final int n;

  /** For each cell, row by row: its colour counted from 1, or 0 for wall. */
  private final byte[] paint;

  private GridPicture(List<String> rows) {
    this.rows = rows;
    this.n = rows.size();
    this.paint = new byte[n * n];
  }

  /** Row 1 comes first; {@code #} is wall and {@code .} is floor. */
  public static String of(List<String> rows) {
    return new GridPicture(rows).draw();
  }

  private String draw() {
    String answer = Sheet.counted(paintRooms(), "room");
    var sheet = new Sheet("wallgrid", answer);
    sheet.answer(answer);
    sheet.note(n + " × " + n + " cells");
    sheet.down(16);
    sheet.swatch("wall", Sheet.STONE);
    sheet.swatch("a room", COLOURS.get(0));
    sheet.swatch("another room", COLOURS.get(1));

    sheet.add("<svg width='%s' height='%s' viewBox='0 0 %s %s'>", PLOT, PLOT, n, n);
    sheet.add("<rect width='%s' height='%s' fill='%s'/>", n, n, Sheet.STONE);
    for (int colour = 1; colour <= COLOURS.size(); colour++) {
      String runs = runs(colour);
      if (!runs.isEmpty()) {
        sheet.add(
            "<path class='rooms' stroke='%s' shape-rendering='crispEdges' d='M0 .5%s'/>",
            COLOURS.get(colour - 1), runs);
      }
    }
    sheet.add("</svg>");
    rule(sheet);
    return sheet.finish();
  }

  private int paintRooms() {
    int rooms = 0;
    for (int cell = 0; cell < paint.length; cell++) {
      if (isBareFloor(cell)) {
        flood(cell, (byte) (rooms++ % COLOURS.size() + 1));
      }
    }
    return rooms;
  }

  /** The border is wall, so every floor cell has four neighbours. */
  private void flood(int start, byte colour) {
    var edge = new ArrayDeque<>(List.of(start));
    paint[start] = colour;
    while (!edge.isEmpty()) {
      int cell = edge.remove();
      for (int next : new int[] {cell - 1, cell + 1, cell - n, cell + n}) {
        if (isBareFloor(next)) {
          paint[next] = colour;
          edge.add(next);
        }
      }
    }
  }

  private boolean isBareFloor(int cell) {
    return paint[cell] == 0 && rows.get(cell / n).charAt(cell % n) == '.';
  }

  /** One stroke for each horizontal run of the colour, placed relative to the one before. */
  private String runs(int colour) {
    var path = new StringBuilder();
    int pen = 0;
    for (int cell = 0; cell < paint.length; cell++) {
      if (paint[cell] == colour) {
        int start = cell;
        while (paint[cell] == colour) {
          cell++;
        }
        path.append('m').append(start % n - pen % n).append(' ').append(start / n - pen / n);
        path.append('h').append(cell - start);
        pen = cell;
      }
    }
    return path.toString();
  }

  private void rule(Sheet sheet) {
    double cell = (double) PLOT / n;
    int step = n <= MAX_RULED_SIZE ? 1 : (n + 99) / 100 * 10;
    for (int i = step; i <= n; i += step) {
      sheet.label((i - 0.5) * cell, -14, i);
      sheet.label(-20, (i - 0.5) * cell, i);
      if (n <= MAX_RULED_SIZE && i < n) {
        sheet.add(
            "<path d='M%s 0v%sM0 %sh%s' stroke='%s' opacity='.35'/>",
            i * cell, PLOT, i * cell, PLOT, Sheet.BACKGROUND);
      }
    }
  }
}
