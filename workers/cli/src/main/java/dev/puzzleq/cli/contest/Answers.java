package dev.puzzleq.cli.contest;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a text's output lines go, and its pictures if any are wanted. */
record Answers(Consumer<String> lines, @Nullable Consumer<String> pictures) {
  void line(String line) {
    lines.accept(line);
  }

  boolean wantsPictures() {
    return pictures != null;
  }

  void picture(Supplier<String> svg) {
    if (pictures != null) {
      pictures.accept(svg.get());
    }
  }
}
