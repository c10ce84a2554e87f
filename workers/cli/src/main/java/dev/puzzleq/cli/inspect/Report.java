package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.internal.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Rows of named cells, printed as a table for people or as a JSON array for scripts. */
final class Report {
  /** A cell with no value: a dash in a table, and no field in JSON. */
  static final Object ABSENT = Optional.empty();

  private static final int ROWS_THAT_SET_WIDTHS = 10_000;
  private static final int WIDEST_COLUMN = 60;

  private final List<String> columns;
  private final List<List<Object>> rows = new ArrayList<>();
  private String pattern = "";
  private long streamed;

  Report(String... columns) {
    this.columns = List.of(columns);
  }

  /** Each cell is a value that Jackson can write, or {@link #ABSENT}; in JSON also a report. */
  void add(Object... cells) {
    rows.add(List.of(cells));
  }

  /** For more rows than a heap holds: all but a table's first few are printed as they come. */
  void stream(boolean json, String name, List<Object> row) {
    if (json) {
      Stdout.text((streamed++ == 0 ? "{\"" + name + "\":[" : ",") + printable(asObject(row)));
    } else if (!pattern.isEmpty()) {
      printLine(row);
    } else {
      rows.add(row);
      if (rows.size() == ROWS_THAT_SET_WIDTHS) {
        printTable("");
      }
    }
  }

  /** Prints the rows that have been streamed so far. They set the table's widths. */
  void flush() {
    if (pattern.isEmpty() && !rows.isEmpty()) {
      printTable("");
    }
    Stdout.flush();
  }

  /** In JSON the rows have been the one field of an object. */
  void endStream(boolean json, String name) {
    if (json) {
      Stdout.line((streamed == 0 ? "{\"" + name + "\":[" : "") + "]}");
    } else if (pattern.isEmpty()) {
      printTable("No " + name + ".");
    }
  }

  /** Leaves out a column that has no value in any row. */
  void printTable(String ifEmpty) {
    if (rows.isEmpty()) {
      Stdout.line(ifEmpty);
      return;
    }
    List<Object> heading =
        columns.stream()
            .<Object>map(name -> name.replaceAll("([A-Z])", " $1").toUpperCase(Locale.ROOT))
            .toList();
    var format = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      List<Object> cells =
          rows.stream().map(row -> row.get(column)).filter(cell -> !cell.equals(ABSENT)).toList();
      if (!cells.isEmpty()) {
        int width =
            Stream.concat(Stream.of(heading.get(i)), cells.stream())
                .mapToInt(cell -> shown(cell).length())
                .max()
                .orElseThrow();
        String alignment = cells.get(0) instanceof Number ? "" : "-";
        format.append("%" + (i + 1) + "$" + alignment + Math.min(width, WIDEST_COLUMN) + "s  ");
      }
    }
    pattern = format.toString();
    printLine(heading);
    rows.forEach(this::printLine);
  }

  private void printLine(List<Object> cells) {
    Stdout.line(pattern.formatted(cells.stream().map(Report::shown).toArray()).stripTrailing());
  }

  private static String shown(Object cell) {
    return cell.equals(ABSENT) ? "-" : Printable.of(cell.toString());
  }

  /** Writes the array as a field of a larger object. */
  void write(JsonOut out, String name) {
    out.putRaw(name, printable(this));
  }

  @JsonValue
  List<Map<String, Object>> asArray() {
    return rows.stream().map(this::asObject).toList();
  }

  private Map<String, Object> asObject(List<Object> row) {
    var fields = new LinkedHashMap<String, Object>();
    for (int i = 0; i < columns.size(); i++) {
      fields.put(columns.get(i), row.get(i));
    }
    fields.values().removeIf(ABSENT::equals);
    return fields;
  }

  private static String printable(Object value) {
    return Printable.of(JsonMapper.shared().writeValueAsString(value));
  }

  static String json(Message message) {
    return Printable.of(new String(JsonOut.bytes(message), UTF_8));
  }

  /**
   * Users' bytes as text: UTF-8 as it is, anything else or ambiguous as {@code hex:} and digits.
   */
  static String text(byte @Nullable [] bytes) {
    return bytes == null
        ? ""
        : utf8(bytes)
            .filter(it -> !it.startsWith("hex:"))
            .orElseGet(() -> "hex:" + HexFormat.of().formatHex(bytes));
  }

  /** Empty if the bytes are not UTF-8. */
  static Optional<String> utf8(byte[] bytes) {
    return Optional.of(new String(bytes, UTF_8))
        .filter(text -> Arrays.equals(text.getBytes(UTF_8), bytes));
  }
}
