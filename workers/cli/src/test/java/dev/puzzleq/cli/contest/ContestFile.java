package dev.puzzleq.cli.contest;

import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.diagonals.DiagonalsText;
import dev.puzzleq.solvers.dice.DiceText;
import dev.puzzleq.solvers.ninja.NinjaText;
import dev.puzzleq.solvers.wallgrid.WallgridText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** A seeded text of each puzzle's full contest size. The solver library says what it must give. */
enum ContestFile {
  WALLGRID(ContestFile::calls, WallgridText::solve),
  DIAGONALS(ContestFile::values, DiagonalsText::solve),
  DICE(ContestFile::routes, DiceText::solve),
  NINJA(ContestFile::halls, NinjaText::solve);

  final String text;
  final String answer;

  ContestFile(Function<Random, StringBuilder> author, BiConsumer<Text, Consumer<String>> solver) {
    text = author.apply(new Random(1)).toString();
    var lines = new StringBuilder();
    solver.accept(Text.of(text), line -> lines.append(line).append('\n'));
    answer = lines.toString();
  }

  String puzzle() {
    return name().toLowerCase(Locale.ROOT);
  }

  String savedIn(Path directory) throws IOException {
    return Files.writeString(directory.resolve(puzzle() + ".in"), text).toString();
  }

  private static StringBuilder calls(Random random) {
    var text = new StringBuilder("100\n");
    for (int call = 0; call < 10_000; call++) {
      text.append(
          random.nextInt(3) == 0
              ? "count\n"
              : "remove " + random.nextInt(2, 100) + " " + random.nextInt(2, 100) + "\n");
    }
    return text;
  }

  private static StringBuilder values(Random random) {
    var text = new StringBuilder();
    random.longs(1_000_000, 1, 1_000_000_000_000_001L).forEach(n -> text.append(n).append('\n'));
    return text.append("0\n");
  }

  private static StringBuilder routes(Random random) {
    var text = new StringBuilder("50\n");
    for (int route = 0; route < 50; route++) {
      for (int leg = 0; leg < 111; leg++) {
        text.append(random.nextBoolean() ? '+' : '-')
            .append(random.nextInt(1_000_000, 10_000_000))
            .append(random.nextBoolean() ? 'X' : 'Y');
      }
      text.append(".\n");
    }
    return text;
  }

  /** In every other hall the guards keep to the left and turn in step, which leaves a way. */
  private static StringBuilder halls(Random random) {
    var text = new StringBuilder("20\n");
    for (int hall = 0; hall < 20; hall++) {
      text.append("250 500\n");
      boolean drilled = hall % 2 == 0;
      for (int post :
          random.ints(0, drilled ? 250 * 100 : 250 * 250).distinct().limit(500).toArray()) {
        char facing = drilled ? 'L' : "LBRF".charAt(random.nextInt(4));
        text.append(post % 250 * 2 + 1).append(' ').append(post / 250 * 2 + 1);
        text.append(' ').append(facing).append('\n');
      }
    }
    return text;
  }
}
