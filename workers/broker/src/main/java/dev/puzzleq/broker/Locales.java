package dev.puzzleq.broker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shields the broker from the JVM's default locale, in which Kafka folds case and formats numbers.
 * Under Turkish it does not start. Under Arabic it names its files with other digits, and does not
 * find them again under English.
 */
final class Locales {
  private static final Logger LOG = LoggerFactory.getLogger(Locales.class);
  private static final Pattern OTHER_DIGIT = Pattern.compile("[\\p{Nd}&&[^0-9]]");

  private Locales() {}

  /** Replaces the default locale, for the whole JVM, only where it would harm the broker. */
  static void makeDefaultSafe() {
    Locale format = Locale.getDefault(Locale.Category.FORMAT);
    if (!"I".toLowerCase(Locale.getDefault()).equals("i")) {
      LOG.warn(
          "Kafka's broker cannot run in the locale {}; using the root locale", Locale.getDefault());
      Locale.setDefault(Locale.ROOT);
    } else if (!String.format(format, "%d", 1).equals("1")) {
      LOG.warn(
          "Kafka's broker needs the digits 0 to 9; formatting in the root locale, not {}", format);
      Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
    }
  }

  /**
   * Renames the files that release 0.1.0 named with other digits. Each rename is atomic, and the
   * next start finishes a run that was interrupted.
   */
  static void restoreDigits(Path logs) throws IOException {
    List<Path> paths;
    try (Stream<Path> all = Files.walk(logs, 2)) {
      paths = all.filter(path -> !path.equals(logs)).toList();
    }
    var moves = new LinkedHashMap<Path, Path>();
    for (Path path : paths) {
      if (Files.isRegularFile(path) && !withPlainDigits(logs, path).equals(path)) {
        moves.put(path, withPlainDigits(logs, path));
      }
    }
    moves.forEach(Locales::refuseIfTaken);
    for (Map.Entry<Path, Path> move : moves.entrySet()) {
      Files.createDirectories(move.getValue().getParent());
      Files.move(move.getKey(), move.getValue());
    }
    for (Path path : paths) {
      if (Files.isDirectory(path) && !withPlainDigits(logs, path).equals(path)) {
        Files.delete(path);
      }
    }
  }

  /** A URI has the name's own bytes, even if the JVM's encoding for file names is ASCII. */
  private static Path withPlainDigits(Path logs, Path path) {
    String name = logs.toUri().relativize(path.toUri()).getPath();
    return OTHER_DIGIT.matcher(name).find()
        ? logs.resolve(
            OTHER_DIGIT
                .matcher(name)
                .replaceAll(digit -> "" + Character.digit(digit.group().codePointAt(0), 10)))
        : path;
  }

  private static void refuseIfTaken(Path from, Path to) {
    if (Files.exists(to)) {
      throw new IllegalArgumentException(
          "the data directory has been written in two locales, and holds both "
              + to
              + " and "
              + from.getFileName()
              + "; keep a copy of it, and delete either the files that are named with the digits 0"
              + " to 9 or those that are named with other digits");
    }
  }
}
