package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.internal.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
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
  private Iterator<List<Object>> laterRows = Collections.emptyIterator();

  Report(String... columns) {
    this.columns = List.of(columns);
  }

  /** Each cell is a value that Jackson can write, or {@link #ABSENT}; in JSON also a report. */
  void add(Object... cells) {
    rows.add(List.of(cells));
  }

  /** For more rows than a heap holds: all but the first few are taken as they are printed. */
  void addLazily(Stream<List<Object>> many) {
    laterRows = many.iterator();
    while (rows.size() < ROWS_THAT_SET_WIDTHS && laterRows.hasNext()) {
      rows.add(laterRows.next());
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
    String pattern = format.toString();
    printLine(pattern, heading);
    rows.forEach(row -> printLine(pattern, row));
    laterRows.forEachRemaining(row -> printLine(pattern, row));
  }

  private static void printLine(String pattern, List<Object> cells) {
    Stdout.line(pattern.formatted(cells.stream().map(Report::shown).toArray()).stripTrailing());
  }

  private static String shown(Object cell) {
    return cell.equals(ABSENT) ? "-" : Printable.of(cell.toString());
  }

  /** Prints a JSON object whose one field is this array, row by row. */
  void printJson(String name) {
    Stdout.text("{\"" + name + "\":[");
    for (int i = 0; i < rows.size(); i++) {
      Stdout.text((i == 0 ? "" : ",") + printable(asObject(rows.get(i))));
    }
    laterRows.forEachRemaining(row -> Stdout.text("," + printable(asObject(row))));
    Stdout.line("]}");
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

  /** Users' bytes as text: UTF-8 as it is, anything else as {@code hex:} and its digits. */
  static String text(byte @Nullable [] bytes) {
    return bytes == null
        ? ""
        : utf8(bytes).orElseGet(() -> "hex:" + HexFormat.of().formatHex(bytes));
  }

  /** Empty if the bytes are not UTF-8. */
  static Optional<String> utf8(byte[] bytes) {
    return Optional.of(new String(bytes, UTF_8))
        .filter(text -> Arrays.equals(text.getBytes(UTF_8), bytes));
  }
}
