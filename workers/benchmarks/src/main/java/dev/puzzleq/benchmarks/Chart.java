package dev.puzzleq.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** Medians as horizontal bars. */
final class Chart {
  private static final int ROW = 28;
  private static final int LABELS = 190;
  private static final int BARS = 380;

  private Chart() {}

  static void write(Path file, String title, Figures figures) {
    List<String> names =
        figures.names().stream()
            .sorted(Comparator.comparingDouble(figures::median).reversed())
            .toList();
    var svg = new StringBuilder();
    svg.append(
        "<svg xmlns='http://www.w3.org/2000/svg' width='660' height='%d' font-family='sans-serif' font-size='13'>%n"
            .formatted(50 + ROW * names.size()));
    svg.append(
        "<rect width='100%%' height='100%%' fill='#fff'/><text x='12' y='24' font-weight='bold'>%s</text>%n"
            .formatted(title));
    for (int i = 0; i < names.size(); i++) {
      double value = figures.median(names.get(i));
      long width = Math.round(BARS * value / figures.median(names.get(0)));
      int top = 40 + ROW * i;
      svg.append(
          "<text x='%d' y='%d' text-anchor='end'>%s</text>"
              .formatted(LABELS - 8, top + 15, names.get(i)));
      svg.append(
          "<rect x='%d' y='%d' width='%d' height='20' fill='%s'/>"
              .formatted(
                  LABELS, top, width, names.get(i).startsWith("puzzleq") ? "#1f6feb" : "#9aa4af"));
      svg.append(
          "<text x='%d' y='%d'>%,d</text>%n"
              .formatted(LABELS + width + 6, top + 15, Math.round(value / 1000) * 1000));
    }
    try {
      Files.writeString(file, svg.append("</svg>\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
