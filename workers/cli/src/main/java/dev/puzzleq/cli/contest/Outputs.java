package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.Stdout;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Names the outputs of a run, and writes an input's only once all of it has been solved. */
final class Outputs {
  private final @Nullable Path directory;
  private final @Nullable Path picture;
  private final boolean severalInputs;
  private final Claims claims;

  /** Refuses output files that clash, before any work is done. */
  Outputs(List<Input> inputs, @Nullable Path directory, @Nullable Path picture) {
    this.directory = directory;
    this.picture = picture;
    this.severalInputs = inputs.size() > 1;
    this.claims = new Claims(inputs);
    if (directory != null) {
      for (Input input : inputs) {
        claims.claim(answerFile(directory, input), "the output for " + input.name());
      }
      create(directory);
    }
  }

  void write(Input input, Consumer<Answers> solve) {
    try (var lines = new Spool();
        var pictures = new Spool()) {
      solve.accept(new Answers(lines::add, picture == null ? null : pictures::add));
      if (picture != null) {
        writePictures(input, pictures, picture);
      }
      if (directory == null) {
        lines.forEach(Stdout::line);
        Stdout.flush();
      } else {
        Draft.publish(answerFile(directory, input), draft -> lines.forEach(draft::line));
      }
    }
  }

  private void writePictures(Input input, Spool pictures, Path asked) {
    String source = severalInputs ? "-" + input.stem() : "";
    List<Path> files =
        LongStream.rangeClosed(1, pictures.size())
            .mapToObj(
                number -> withSuffix(asked, source + (pictures.size() > 1 ? "-" + number : "")))
            .toList();
    files.forEach(file -> claims.claim(file, "a picture of " + input.name()));
    Iterator<Path> next = files.iterator();
    pictures.forEach(svg -> Draft.publish(next.next(), draft -> draft.line(svg)));
  }

  private static Path answerFile(Path directory, Input input) {
    return directory.resolve(input.stem() + ".out");
  }

  private static Path withSuffix(Path file, String suffix) {
    String name = String.valueOf(file.getFileName());
    int dot = name.lastIndexOf('.');
    int end = dot > 0 ? dot : name.length();
    return file.resolveSibling(name.substring(0, end) + suffix + name.substring(end));
  }

  private static void create(Path directory) {
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
    } catch (FileAlreadyExistsException e) {
      throw new Exit(Exit.USAGE, "cannot write in " + directory + ": not a directory", e);
    } catch (IOException e) {
      throw Exit.cannot("write", directory, e);
    }
  }
}
