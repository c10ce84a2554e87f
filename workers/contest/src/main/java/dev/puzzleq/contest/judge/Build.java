package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.contest.files.Folders;
import dev.puzzleq.contest.sandbox.Allowance;
import dev.puzzleq.contest.sandbox.Launch;
import dev.puzzleq.contest.sandbox.Run;
import dev.puzzleq.contest.sandbox.Sandbox;
import dev.puzzleq.contest.sandbox.Workspace;
import dev.puzzleq.contracts.internal.Printable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Copies a submission's sources to a folder of their own, and compiles them in the sandbox. */
final class Build {
  private static final Allowance LIMITS = new Allowance(Duration.ofSeconds(30), 1024);
  private static final String EXECUTABLE = ".program";
  private static final String CLASSES = ".classes";

  private final Sandbox sandbox;
  private final List<Source> sources;
  private final Source entry;
  private final @Nullable String driven;
  private final Path folder;

  /** {@code driven} is the entry's class that our own program calls, if it is no program itself. */
  Build(Sandbox sandbox, List<Source> sources, Source entry, @Nullable String driven) {
    this.sandbox = sandbox;
    this.sources = sources;
    this.entry = entry;
    this.driven = driven;
    this.folder = sandbox.newFolder();
  }

  Launch compile() {
    try {
      for (Source source : sources) {
        save(fileName(source), source.text());
      }
      return sandbox.running(
          folder,
          switch (entry.language()) {
            case PYTHON -> python();
            case JAVA -> java();
            default -> executable();
          });
    } catch (IOException e) {
      throw Workspace.cannotWrite(e);
    }
  }

  private List<String> python() throws IOException {
    runCompiler(List.of("-I", "-m", "py_compile"), Stream.of(fileName(entry)));
    if (driven == null) {
      return List.of("python3", seen(fileName(entry)));
    }
    String driver = saveDriver("drive_" + driven.toLowerCase(Locale.ROOT) + ".py");
    return List.of("python3", seen(driver), seen(fileName(entry)));
  }

  private List<String> java() throws IOException {

    runCompiler(
        List.of(
            "-J-XX:TieredStopAtLevel=1",
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-nowarn",
            "-d",
            CLASSES),
        Stream.concat(
            units().map(Build::fileName),
            driven == null ? Stream.empty() : Stream.of(saveDriver("Drive" + driven + ".java"))));
    String prefix =
        entry.first("\\bpackage\\s+([\\p{L}\\w.]+)\\s*;").map(it -> it + ".").orElse("");
    return driven != null
        ? List.of("java", "-cp", seen(CLASSES), "Drive" + driven, prefix + driven)
        : List.of("java", "-cp", seen(CLASSES), mainClass());
  }

  /** If several of the entry's classes have a main, the one that names the file is the program. */
  private String mainClass() throws IOException {
    Path classes = folder.resolve(CLASSES);
    String sourceFile = FilenameUtils.getName(fileName(entry));
    String namesake = FilenameUtils.removeExtension(sourceFile) + ".class";
    List<Path> files = new ArrayList<>(Folders.filesUnder(classes));
    files.sort(Comparator.comparing(it -> !Folders.name(it).equals(namesake)));
    for (Path file : files) {
      if (ClassFile.declaresMain(file, sourceFile)) {
        return FilenameUtils.removeExtension(Folders.name(classes, file)).replace('/', '.');
      }
    }
    throw new NotAProgram(entry.name() + " has no method main(String[])");
  }

  private List<String> executable() {
    List<String> dialect =
        entry.language() == Language.C
            ? List.of("-xc", "-std=gnu17")
            : List.of("-xc++", "-std=gnu++20");
    // Another file with a main of its own is another program.
    List<Source> program =
        units().filter(it -> it.equals(entry) || !it.mentions(it.language().main)).toList();
    Set<String> included = new HashSet<>();
    program.forEach(unit -> addIncludes(unit, included));
    Stream<String> files =
        program.stream()
            .filter(it -> it.equals(entry) || !included.contains(it.name()))
            .map(Build::fileName);
    runCompiler(
        Stream.concat(dialect.stream(), Stream.of("-O2", "-w", "-pthread", "-o", EXECUTABLE))
            .toList(),
        Stream.concat(files, Stream.of("-lm")));
    return List.of(seen(EXECUTABLE));
  }

  private void addIncludes(Source from, Set<String> included) {
    List<String> names = from.includes();
    for (Source source : sources) {
      if (names.contains(source.name()) && included.add(source.name())) {
        addIncludes(source, included);
      }
    }
  }

  private void runCompiler(List<String> options, Stream<String> files) {
    List<String> command = new ArrayList<>(List.of(entry.language().compiler));
    command.addAll(options);
    files.forEach(command::add);
    Launch compiler = sandbox.compiling(sandbox.adopt(folder), command);
    try (Run run = sandbox.start(compiler, LIMITS, Trial.SPARE_OUTPUT_BYTES)) {
      run.watch(run::closeInput);
      Optional<Finding> failed = Finding.ofFailed(run, LIMITS);
      if (failed.isPresent()) {
        String why = command.get(0) + ": " + failed.get().note();
        throw new NotAProgram(
            new Finding(Verdict.DOES_NOT_COMPILE, why).withTranscript(List.of(), run));
      }
    }
  }

  private Stream<Source> units() {
    return sources.stream().filter(it -> it.language() == entry.language());
  }

  /**
   * A name that cannot be taken for an option. Java insists on the public class's name, where a
   * hand-in has the student's.
   */
  private static String fileName(Source source) {
    String name = source.name();
    if (source.language() == Language.JAVA) {
      name =
          name.substring(0, name.lastIndexOf('/') + 1)
              + source.publicType().orElse(source.stem())
              + ".java";
    }
    try {
      return "./" + Path.of(name);
    } catch (InvalidPathException notInThisLocale) {
      return "./" + name.replaceAll("[^ -~]", "_");
    }
  }

  private String seen(String file) {
    return sandbox.seenAt(folder).resolve(file).normalize().toString();
  }

  private String saveDriver(String name) throws IOException {
    save(name, IOUtils.toString(requireNonNull(Build.class.getResource(name)), UTF_8));
    return name;
  }

  /** The names come from a student, so one that the file system refuses is that student's fault. */
  private void save(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.createFile(file);
    } catch (FileAlreadyExistsException e) {
      throw new NotAProgram("it has " + name + " twice");
    } catch (FileSystemException e) {
      throw new NotAProgram(Printable.quote(name) + ": " + e.getReason());
    }
    Files.writeString(file, text);
  }
}
