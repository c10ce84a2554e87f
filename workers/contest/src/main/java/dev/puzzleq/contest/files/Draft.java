package dev.puzzleq.contest.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** A file that is written under a hidden name, and renamed to its real name when it is complete. */
final class Draft {
  private static final String NAME =
      ".puzzleq-" + Long.toHexString(ThreadLocalRandom.current().nextLong());

  private final Path target;
  private final Writer writer;

  private Draft(Path target, Writer writer) {
    this.target = target;
    this.writer = writer;
  }

  static void publish(Path target, Consumer<Draft> content) {
    Path hidden = target.resolveSibling(NAME);
    hidden.toFile().deleteOnExit();
    try {
      try (Writer writer = Files.newBufferedWriter(hidden, CREATE_NEW)) {
        content.accept(new Draft(target, writer));
        writer.close();
        Files.move(hidden, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(hidden);
      }
    } catch (IOException e) {
      throw Exit.cannot("write", target, e);
    }
  }

  void line(String line) {
    try {
      writer.append(line).append('\n');
    } catch (IOException e) {
      throw Exit.cannot("write", target, e);
    }
  }
}
