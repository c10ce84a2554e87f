package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines around an export's jobs. They are JSON, so that tools such as jq keep them. */
public final class ExportMarks {
  public static final String FIRST = "{\"export\":\"grids\"}";

  private static final Pattern LAST = Pattern.compile("\\{\"exportedJobs\":(\\d{1,18})}");
  private static final Pattern SPACE = Pattern.compile("\\s+");
  private static final int MOST_BYTES = 64;

  private ExportMarks() {}

  public static String last(long jobs) {
    return "{\"exportedJobs\":" + jobs + "}";
  }

  static boolean isFirst(Piece piece) {
    return compact(piece).equals(FIRST);
  }

  /** Whether this is what a cut would leave of the first line. */
  static boolean isStartOfFirst(Piece piece) {
    String text = compact(piece);
    return !text.isEmpty() && FIRST.startsWith(text);
  }

  /** The number of jobs, if this is the last line. */
  static OptionalLong count(Piece piece) {
    Matcher last = LAST.matcher(compact(piece));
    return last.matches() ? OptionalLong.of(Long.parseLong(last.group(1))) : OptionalLong.empty();
  }

  private static String compact(Piece piece) {
    return piece.size() > MOST_BYTES
        ? ""
        : SPACE.matcher(new String(piece.text(), ISO_8859_1)).replaceAll("");
  }
}
