package dev.puzzleq.cli.common;

import dev.puzzleq.contest.picture.PictureNames;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine;

/** Checks the argument of {@code --picture}. */
public final class PictureName implements CommandLine.ITypeConverter<Path> {
  @Override
  public Path convert(String typed) {
    Path file = Path.of(typed);
    Optional<String> refusal = PictureNames.refusal(file);
    if (refusal.isPresent()) {
      throw new CommandLine.TypeConversionException(refusal.get());
    }
    return file;
  }
}
