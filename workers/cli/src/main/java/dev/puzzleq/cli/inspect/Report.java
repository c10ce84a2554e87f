package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.internal.JsonOut;
import dev.puzzleq.contracts.internal.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Rows of named cells, printed as a table for people or as a JSON array for scripts. */
final class Report {
  private final List<String> columns;
  private final List<List<Object>> rows = new ArrayList<>();

  Report(String... columns) {
    this.columns = List.of(columns);
  }

  /** Each cell is a number, a boolean or text. */
  void add(Object... cells) {
    rows.add(List.of(cells));
  }

  void printTable(String ifEmpty) {
    if (rows.isEmpty()) {
      Stdout.line(ifEmpty);
      return;
    }
    var lines = new ArrayList<List<String>>();
    lines.add(
        columns.stream()
            .map(name -> name.replaceAll("([A-Z])", " $1").toUpperCase(Locale.ROOT))
            .toList());
    rows.forEach(
        row -> lines.add(row.stream().map(cell -> Printable.of(cell.toString())).toList()));
    var format = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      int width = lines.stream().mapToInt(line -> line.get(column).length()).max().orElseThrow();
      format
          .append(rows.get(0).get(i) instanceof Number ? "%" : "%-")
          .append(Math.min(width, 60))
          .append("s  ");
    }
    lines.forEach(
        line -> Stdout.line(String.format(format.toString(), line.toArray()).stripTrailing()));
  }

  void write(JsonOut out, String name) {
    out.putList(name, rows, (list, row) -> list.add(object -> writeRow(object, row)));
  }

  private void writeRow(JsonOut out, List<Object> row) {
    for (int i = 0; i < columns.size(); i++) {
      if (row.get(i) instanceof Number number) {
        out.put(columns.get(i), number.longValue());
      } else if (row.get(i) instanceof Boolean truth) {
        out.put(columns.get(i), truth);
      } else {
        out.put(columns.get(i), row.get(i).toString());
      }
    }
  }

  /** Users' bytes as text: UTF-8 as it is, anything else as {@code hex:} and its digits. */
  static String text(byte @Nullable [] bytes) {
    if (bytes == null) {
      return "";
    }
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes)
        ? text
        : "hex:" + HexFormat.of().formatHex(bytes);
  }
}
