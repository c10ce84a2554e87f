package dev.puzzleq.contest.judge;

import static java.util.stream.Collectors.joining;

import dev.puzzleq.contest.files.Folders;
import dev.puzzleq.contest.sandbox.Launch;
import dev.puzzleq.contest.sandbox.Sandbox;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;

/** One student's file or folder, and which of its sources is the program. */
public final class HandIn {
  private static final int MAX_SOURCES = 100;
  private static final String READS_INPUT =
      "stdin|System\\.in\\b|input\\s*\\(|open\\(0|FileDescriptor\\.in";

  private final Contest contest;
  private final String student;
  private final Path path;

  private HandIn(Contest contest, String student, Path path) {
    this.contest = contest;
    this.student = student;
    this.path = path;
  }

  /**
   * One for each file or folder, but for the teacher's own. A file's student is its name without
   * the ending, unless two would then have one name.
   */
  public static List<HandIn> in(Path folder, Contest contest, List<Path> teachersOwn) {
    List<Path> skipped = teachersOwn.stream().map(it -> it.toAbsolutePath().normalize()).toList();
    List<Path> entries =
        Folders.entries(folder).stream()
            .filter(entry -> !skipped.contains(entry.toAbsolutePath().normalize()))
            .toList();
    if (entries.isEmpty()) {
      throw Exit.usage("the folder " + folder + " has no submissions");
    }
    List<String> names = entries.stream().map(HandIn::shortName).toList();
    return entries.stream()
        .map(
            entry -> {
              boolean unique = Collections.frequency(names, shortName(entry)) == 1;
              return new HandIn(contest, unique ? shortName(entry) : Folders.name(entry), entry);
            })
        .toList();
  }

  private static String shortName(Path entry) {
    String name = Folders.name(entry);
    return Files.isDirectory(entry) ? name : FilenameUtils.removeExtension(name);
  }

  /** Fails, with one message for all of them, if a compiler that is needed is missing. */
  public static void requireCompilers(List<HandIn> submissions, Sandbox sandbox) {
    Map<Language, String> missing = new TreeMap<>();
    for (HandIn submission : submissions) {
      try {
        Language language = submission.entry(submission.sources()).language();
        if (!sandbox.has(language.compiler)) {
          missing.putIfAbsent(language, language.compiler + " (for " + submission.student + ")");
        }
      } catch (NotAProgram needsNoCompiler) {
        // It gets its verdict with the others.
      }
    }
    if (!missing.isEmpty()) {
      String packages =
          missing.keySet().stream().map(it -> it.debianPackage).distinct().collect(joining(" "));
      throw Exit.usage(
          "not installed: "
              + String.join(", ", missing.values())
              + "; run `sudo apt install "
              + packages
              + "`");
    }
  }

  String student() {
    return student;
  }

  Launch build(Sandbox sandbox) {
    List<Source> sources = sources();
    Source entry = entry(sources);
    return new Build(sandbox, sources, entry, drivenClass(entry, sources).orElse(null)).compile();
  }

  private List<Source> sources() {
    List<Source> sources = new ArrayList<>();
    try {
      for (Path file : Folders.filesUnder(path)) {
        Optional<Language> language = Language.of(file);
        if (language.isPresent()) {
          String name = file.equals(path) ? Folders.name(file) : Folders.name(path, file);
          sources.add(Source.read(name, language.get(), file));
        }
        if (sources.size() > MAX_SOURCES) {
          throw new NotAProgram("it has over " + MAX_SOURCES + " source files");
        }
      }
    } catch (IOException | Exit e) {
      throw new NotAProgram("it cannot be read: " + e.getMessage());
    }
    sources.removeIf(it -> it.language() == Language.JAVA && it.mentions("import\\s+org\\.junit"));
    sources.removeIf(it -> it.language() == Language.JAVA && it.stem().equals("module-info"));
    return sources;
  }

  /** Each clue in turn narrows the choice, unless no file fits it. */
  private Source entry(List<Source> sources) {
    List<Source> choice = sources.stream().filter(it -> it.language() != Language.HEADER).toList();
    if (choice.isEmpty()) {
      throw new NotAProgram(
          Files.isSymbolicLink(path)
              ? "it is a link; put the file or folder itself there"
              : "it has no .py, .java, .c or .cpp file"
                  + (Folders.ending(path).matches("zip|rar|7z|gz|tgz|tar") ? "; unpack it" : ""));
    }
    List<Predicate<Source>> clues =
        List.of(
            it -> drivenClass(it, sources).isPresent(),
            it -> !isPythonTest(it),
            it ->
                it.stem().equalsIgnoreCase("main")
                    || it.mentions(it.language().main)
                    || isPuzzlesScript(it, sources),
            it -> it.stem().equalsIgnoreCase("main"),
            it -> it.stem().equalsIgnoreCase(contest.name()));
    for (Predicate<Source> clue : clues) {
      choice = choice.stream().anyMatch(clue) ? choice.stream().filter(clue).toList() : choice;
    }
    if (choice.size() > 1) {
      String names = choice.get(0).name() + " or " + choice.get(1).name();
      throw new NotAProgram("the program could be " + names + "; name one of them main");
    }
    return choice.get(0);
  }

  /** A program may have tests of its own, so importing a test framework is not enough. */
  private static boolean isPythonTest(Source source) {
    return source.language() == Language.PYTHON
        && (source.stem().matches("(?i)(.*_)?tests?|tests?_.*|conftest")
            || (source.mentions("\\b(import|from)\\s+(unittest|pytest)\\b")
                && !source.stem().equalsIgnoreCase("main")
                && !source.mentions(READS_INPUT)));
  }

  /** A script needs no {@code __main__}. An imported file that reads no input is only a module. */
  private boolean isPuzzlesScript(Source source, List<Source> all) {
    String imports = "(?i)\\b(import|from)\\s+" + contest.name() + "\\b";
    return source.language() == Language.PYTHON
        && source.stem().equalsIgnoreCase(contest.name())
        && (source.mentions(READS_INPUT)
            || all.stream().noneMatch(it -> !isPythonTest(it) && it.mentions(imports)));
  }

  /**
   * Hand-in systems rename files, so the class also counts by another name if nothing reads input.
   */
  private Optional<String> drivenClass(Source source, List<Source> all) {
    return contest
        .drivenClass()
        .filter(name -> source.language() == Language.PYTHON || source.language() == Language.JAVA)
        .filter(
            name ->
                source.stem().equalsIgnoreCase(name)
                    || (source.mentions("\\bclass\\s+" + name + "\\b")
                        && all.stream()
                            .noneMatch(it -> !isPythonTest(it) && it.mentions(READS_INPUT))));
  }
}
