package dev.puzzleq.handlers.text;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a text's output lines go, and its scenes if pictures are wanted. */
public record Answers(Consumer<String> lines, @Nullable Consumer<Scene> scenes) {
  public void line(String line) {
    lines.accept(line);
  }

  public boolean wantsPictures() {
    return scenes != null;
  }

  public void picture(Supplier<Scene> scene) {
    if (scenes != null) {
      scenes.accept(scene.get());
    }
  }
}
