package dev.puzzleq.cli.contest;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A text named on the command line, where {@code -} stands for standard input. */
record Input(Path path) {
  static final Input STANDARD = new Input(Path.of("-"));

  boolean isStandard() {
    return path.equals(STANDARD.path);
  }

  String name() {
    return isStandard() ? "<stdin>" : path.toString();
  }

  /** What the files made from this one are named after. */
  String stem() {
    return isStandard()
        ? "stdin"
        : String.valueOf(path.getFileName()).replaceFirst("(?i)(?<=.)\\.(in|txt)$", "");
  }

  String place(int line, int column) {
    return name() + ":" + line + ":" + column;
  }

  /** Any fault of the text becomes an {@link Exit} that says where it is. */
  void read(Consumer<Text> reader) {
    try (InputStream bytes = isStandard() ? System.in : Files.newInputStream(path)) {
      reader.accept(Text.of(bytes));
    } catch (RuleViolation fault) {
      throw new Exit(
          Exit.USAGE, place(fault.line(), fault.column()) + ": " + fault.getMessage(), fault);
    } catch (UncheckedIOException e) {
      throw Exit.cannot("read", name(), requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw Exit.cannot("read", name(), e);
    }
  }
}
