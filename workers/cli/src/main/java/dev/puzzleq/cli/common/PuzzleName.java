package dev.puzzleq.cli.common;

import dev.puzzleq.handlers.Puzzles;
import java.util.Iterator;
import java.util.Locale;
import picocli.CommandLine;

/** Completes and checks an argument that names a puzzle. */
public final class PuzzleName implements Iterable<String>, CommandLine.ITypeConverter<String> {
  @Override
  public Iterator<String> iterator() {
    return Puzzles.names().iterator();
  }

  @Override
  public String convert(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    if (!Puzzles.names().contains(name)) {
      throw new CommandLine.TypeConversionException(Puzzles.unknown(typed));
    }
    return name;
  }
}
