package dev.puzzleq.contest.files;

import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Names the output files of a run. An input's outputs are written only when all of it is solved.
 */
public final class Outputs {
  private final @Nullable Path directory;
  private final @Nullable Path picture;
  private final boolean severalInputs;
  private final Claims claims;

  /** Refuses output files that clash, before any work is done. */
  public Outputs(List<Input> inputs, @Nullable Path directory, @Nullable Path picture) {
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

  /** With no directory for the answers, they go to {@code print}. */
  public void write(Input input, Consumer<Answers> solve, Consumer<String> print) {
    try (var lines = new Spool();
        var pictureLines = new Spool()) {
      List<Integer> linesOfEach = new ArrayList<>();
      Consumer<String> draw =
          drawn -> {
            List<String> svg = drawn.lines().toList();
            svg.forEach(pictureLines::add);
            linesOfEach.add(svg.size());
          };
      solve.accept(new Answers(lines::add, picture == null ? null : draw));
      if (picture != null) {
        writePictures(input, pictureLines.iterator(), linesOfEach, picture);
      }
      if (directory == null) {
        lines.forEach(print);
      } else {
        Draft.publish(answerFile(directory, input), draft -> lines.forEach(draft::line));
      }
    }
  }

  /** Opens one file, hands {@code write} a sink for its lines, and then puts it in its place. */
  public static void save(Path file, Consumer<Consumer<String>> write) {
    new Claims(List.of()).claim(file, "an output");
    Draft.publish(file, draft -> write.accept(draft::line));
  }

  private void writePictures(
      Input input, Iterator<String> lines, List<Integer> linesOfEach, Path asked) {
    String source = severalInputs ? "-" + input.stem() : "";
    int count = linesOfEach.size();
    List<Path> files =
        IntStream.rangeClosed(1, count)
            .mapToObj(number -> withSuffix(asked, source + (count > 1 ? "-" + number : "")))
            .toList();
    files.forEach(file -> claims.claim(file, "a picture of " + input.name()));
    for (int i = 0; i < count; i++) {
      int length = linesOfEach.get(i);
      Draft.publish(
          files.get(i), draft -> IntStream.range(0, length).forEach(n -> draft.line(lines.next())));
    }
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

  /** Makes a folder, unless it is there. */
  public static void create(Path directory) {
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
    } catch (FileAlreadyExistsException e) {
      throw Exit.usage("cannot write in " + directory + ": not a directory");
    } catch (IOException e) {
      throw Exit.cannot("write", directory, e);
    }
  }
}
