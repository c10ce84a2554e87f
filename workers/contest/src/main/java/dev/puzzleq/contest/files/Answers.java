package dev.puzzleq.contest.files;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a text's output lines go, and the SVG of each case if pictures are wanted. */
public record Answers(Consumer<String> lines, @Nullable Consumer<String> pictures) {
  public void line(String line) {
    lines.accept(line);
  }

  public boolean wantsPictures() {
    return pictures != null;
  }

  public void picture(Supplier<String> svg) {
    if (pictures != null) {
      pictures.accept(svg.get());
    }
  }
}
