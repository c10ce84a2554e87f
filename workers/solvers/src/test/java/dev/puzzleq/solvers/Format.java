package dev.puzzleq.solvers;

import dev.puzzleq.solvers.diagonals.DiagonalsText;
import dev.puzzleq.solvers.dice.DiceText;
import dev.puzzleq.solvers.ninja.NinjaText;
import dev.puzzleq.solvers.wallgrid.WallgridText;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The four contest texts, each with a clean sample and its output. */
enum Format {
  WALLGRID("6\ncount\nremove 2 3\nremove 4 3\ncount\nremove 3 3\ncount\n", "0\n2\n1"),
  DIAGONALS("10\n100\n1000\n0\n", "70"),
  DICE("2\n5X-YYX+Y.\n-Y X\n", "position (4,-1), 5 dots\nposition (-1,-1), 4 dots"),
  NINJA("2\n2 1\n1 1 L\n1 1\n1 1 F\n", "succeeds\nfails");

  final String sample;
  final String output;

  Format(String sample, String output) {
    this.sample = sample;
    this.output = output;
  }

  String solve(byte[] bytes) {
    return solve(Text.of(new ByteArrayInputStream(bytes)));
  }

  String solve(Text in) {
    List<String> lines = new ArrayList<>();
    solveInto(in, lines::add);
    return String.join("\n", lines);
  }

  void solveInto(Text in, Consumer<String> lines) {
    switch (this) {
      case WALLGRID -> WallgridText.solve(in, lines);
      case DIAGONALS -> DiagonalsText.solve(in, lines);
      case DICE -> DiceText.solve(in, lines);
      case NINJA -> NinjaText.solve(in, lines);
    }
  }
}
