package dev.puzzleq.contest.picture;

import java.util.Locale;

/**
 * What all pictures share: a dark sheet with a square plot, whose corner is the origin, and to its
 * right a panel that is filled from the top. No user's text is drawn, so nothing is escaped.
 */
final class Sheet {
  static final int PLOT = 600;
  static final int PANEL = PLOT + 40;

  static final String BACKGROUND = "#111827";
  static final String FLOOR = "#1c2740";
  static final String STONE = "#39476a";
  static final String INK = "#f1f5f9";
  static final String FAINT = "#94a3b8";
  static final String ROUTE = "#5eead4";

  private final StringBuilder svg = new StringBuilder();
  private int panelY = 24;

  Sheet(String puzzle, String answer) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='960' height='680' viewBox='-50 -40 960 680'"
            + " font-family='Helvetica,Arial,sans-serif' font-size='15'>");
    add("<title>%s: %s</title>", puzzle, answer);
    add("<rect x='-50' y='-40' width='960' height='680' rx='16' fill='%s'/>", BACKGROUND);
    add(
        "<text x='%s' y='%s' font-size='30' font-weight='bold' fill='%s'>%s</text>",
        PANEL, panelY, INK, puzzle);
    panelY += 8;
  }

  /** Adds an element. Every placeholder is {@code %s}, and a double keeps two decimals at most. */
  void add(String element, Object... values) {
    Object[] shown = values.clone();
    for (int i = 0; i < shown.length; i++) {
      if (shown[i] instanceof Double value) {
        shown[i] = number(value);
      }
    }
    svg.append(String.format(Locale.ROOT, element, shown).replace('\'', '"')).append('\n');
  }

  /** Small print, centred on a point. */
  void label(double x, double y, Object text) {
    add(
        "<text x='%s' y='%s' font-size='12' text-anchor='middle' fill='%s'>%s</text>",
        x, y + 4, FAINT, text);
  }

  void answer(String text) {
    add("<text x='%s' y='%s' font-size='19' fill='%s'>%s</text>", PANEL, down(28), ROUTE, text);
  }

  void note(String text) {
    add("<text x='%s' y='%s' fill='%s'>%s</text>", PANEL, down(24), FAINT, text);
  }

  /** Adds a line to the legend, and returns the height at which its symbol belongs. */
  int legend(String text) {
    int y = down(38);
    add("<text x='%s' y='%s' fill='%s'>%s</text>", PANEL + 42, y + 5, INK, text);
    return y;
  }

  void swatch(String text, String colour) {
    add(
        "<rect x='%s' y='%s' width='24' height='24' fill='%s'/>",
        PANEL + 2, legend(text) - 12, colour);
  }

  /** Moves down the panel, and returns the height reached. */
  int down(int pixels) {
    panelY += pixels;
    return panelY;
  }

  String finish() {
    return svg.append("</svg>").toString();
  }

  static String number(double value) {
    long hundredths = Math.round(value * 100);
    return hundredths % 100 == 0
        ? Long.toString(hundredths / 100)
        : Double.toString(hundredths / 100.0);
  }

  static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
