package dev.puzzleq.handlers;

import dev.puzzleq.handlers.typed.ClassFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Finds the classes of a jar or a folder that are meant as puzzles, without loading any. */
final class PuzzleClasses {
  /** An anonymous or local class has a number in its name, and no services file could list it. */
  private static final Pattern NAMED_CLASS = Pattern.compile("(?!.*\\$\\d).*\\.class");

  private final Map<String, List<String>> supertypes = new HashMap<>();
  private final List<String> concrete = new ArrayList<>();

  private PuzzleClasses() {}

  static List<String> in(Path place) throws IOException {
    var classes = new PuzzleClasses();
    if (Files.isDirectory(place)) {
      try (Stream<Path> files = Files.walk(place)) {
        for (Path file : files.filter(it -> isNamedClass(it.toString())).toList()) {
          classes.read(Files.newInputStream(file));
        }
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    } else {
      try (var jar = new ZipFile(place.toFile())) {
        for (ZipEntry file : jar.stream().filter(it -> isNamedClass(it.getName())).toList()) {
          classes.read(jar.getInputStream(file));
        }
      }
    }
    return classes.concrete.stream()
        .filter(classes::isPuzzle)
        .map(name -> name.replace('/', '.'))
        .toList();
  }

  private static boolean isNamedClass(String file) {
    return NAMED_CLASS.matcher(file).matches();
  }

  private void read(InputStream file) throws IOException {
    ClassReader header = ClassFiles.read(file);
    var above = new ArrayList<>(List.of(header.getInterfaces()));
    above.add(String.valueOf(header.getSuperName()));
    supertypes.put(header.getClassName(), above);
    if ((header.getAccess() & Opcodes.ACC_ABSTRACT) == 0) {
      concrete.add(header.getClassName());
    }
  }

  private boolean isPuzzle(String type) {
    return (type.startsWith("dev/puzzleq/api/") && type.matches(".*/(Keyed|Stateless)Puzzle"))
        || supertypes.getOrDefault(type, List.of()).stream().anyMatch(this::isPuzzle);
  }
}
