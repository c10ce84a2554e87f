package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.util.Optional;
import java.util.function.Function;

/** The lines around an export's jobs. They are JSON, so that tools such as jq keep them. */
public final class ExportMarks {
  public static final String FIRST = "{\"export\":\"grids\"}";

  private static final int MOST_BYTES = 1024;

  private ExportMarks() {}

  public static String last(long jobs) {
    return "{\"exportedJobs\":" + jobs + "}";
  }

  static boolean isFirst(Piece piece) {
    return field(piece, "export", Value::asString).filter("grids"::equals).isPresent();
  }

  /** Whether this is the first line, or what a cut would leave of it. */
  static boolean isStartOfFirst(Piece piece) {
    String text = shortText(piece).replaceAll("\\s", "");
    return isFirst(piece) || (!text.isEmpty() && FIRST.startsWith(text));
  }

  /** The JVM names the options that it took from the environment. A terminal puts that first. */
  static boolean isJvmNotice(Piece piece) {
    return piece.size() > 0
        && piece.text()[0] != '{'
        && shortText(piece).matches("(NOTE: )?Picked up \\w+: .*");
  }

  /** The number of jobs, if this is the last line. */
  static Optional<Long> count(Piece piece) {
    return field(piece, "exportedJobs", Value::asLong);
  }

  /** A mark names no puzzle. Looking for the field's name first spares parsing each job twice. */
  private static <T> Optional<T> field(Piece piece, String name, Function<Value, T> reading) {
    if (!shortText(piece).contains(name)) {
      return Optional.empty();
    }
    try {
      Value line = JsonIn.readAsWritten(piece.text()).root();
      return line.has("puzzle") ? Optional.empty() : Optional.of(reading.apply(line.get(name)));
    } catch (InvalidField | Rejection noMark) {
      return Optional.empty();
    }
  }

  private static String shortText(Piece piece) {
    return piece.size() > MOST_BYTES ? "" : new String(piece.text(), UTF_8);
  }
}
