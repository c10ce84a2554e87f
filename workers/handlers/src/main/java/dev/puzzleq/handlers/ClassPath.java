package dev.puzzleq.handlers;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.internal.Exit;
import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The jars and class folders that a user has added to puzzleq's own. */
final class ClassPath {
  private final List<Path> named = new ArrayList<>();
  private final String jvmPath;

  /**
   * @param variable the value of {@code PUZZLEQ_CLASSPATH}
   * @param jvmPath the JVM's own class path, which under {@code java -jar} lacks the first
   */
  ClassPath(String variable, String jvmPath) {
    this.jvmPath = jvmPath;
    for (String entry : entries(variable)) {
      boolean allJars = entry.equals("*") || entry.endsWith(File.separator + "*");
      Path path = absolute(allJars ? entry.substring(0, entry.length() - 1) : entry);
      if (!Files.isReadable(path)) {
        throw new Exit(
            Exit.USAGE,
            "PUZZLEQ_CLASSPATH names %s, which %s"
                .formatted(
                    path,
                    Files.exists(path)
                        ? "this user may not read"
                        : "does not exist; build it, or correct the path"));
      }
      named.addAll(allJars ? jarsIn(path) : List.of(path));
    }
  }

  static ClassPath ofThisProcess() {
    return new ClassPath(
        requireNonNullElse(System.getenv("PUZZLEQ_CLASSPATH"), ""),
        System.getProperty("java.class.path"));
  }

  private static List<String> entries(String path) {
    return Stream.of(path.split(File.pathSeparator)).filter(entry -> !entry.isEmpty()).toList();
  }

  private static Path absolute(String entry) {
    return Path.of(entry).toAbsolutePath().normalize();
  }

  private static List<Path> jarsIn(Path folder) {
    File[] jars = folder.toFile().listFiles((unused, name) -> name.matches(".*\\.(jar|JAR)"));
    return jars == null ? List.of() : Stream.of(jars).map(File::toPath).sorted().toList();
  }

  /** It asks the JVM's class path first, so a jar that is on both is loaded once. */
  ClassLoader loader() {
    URL[] urls = named.stream().map(ClassPath::url).toArray(URL[]::new);
    ClassLoader own = ClassPath.class.getClassLoader();
    return urls.length == 0 ? own : new URLClassLoader(urls, own);
  }

  private static URL url(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Each concrete puzzle class in the added jars and folders, with its place. None is loaded. */
  Map<String, Path> puzzleClasses() {
    Set<Path> added = new LinkedHashSet<>(named);
    entries(jvmPath).stream()
        .map(ClassPath::absolute)
        .filter(Files::isRegularFile)
        .forEach(added::add);
    var found = new TreeMap<String, Path>();
    for (Path place : added) {
      if (!added.containsAll(jarsIn(place)) && !Files.exists(place.resolve("META-INF"))) {
        throw new Exit(
            Exit.USAGE,
            "PUZZLEQ_CLASSPATH names the folder %s, whose jars would be skipped; name each jar, or write %1$s%s*"
                .formatted(place, File.separator));
      }
      try {
        if (!isOwnJar(place)) {
          PuzzleClasses.in(place).forEach(name -> found.put(name, place));
        }
      } catch (IOException e) {
        throw new Exit(
            Exit.USAGE,
            "cannot read "
                + place
                + " for its classes: "
                + e
                + "; replace it, or take it off the class path",
            e);
      }
    }
    return found;
  }

  private static boolean isOwnJar(Path place) throws IOException {
    URL own = ClassPath.class.getProtectionDomain().getCodeSource().getLocation();
    return Files.isSameFile(place, Path.of(URI.create(own.toString())));
  }
}
