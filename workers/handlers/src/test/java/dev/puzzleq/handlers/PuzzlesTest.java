package dev.puzzleq.handlers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.runtime.job.Handler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds a newcomer's jar, with each of the usual mistakes. */
class PuzzlesTest {
  private static final String SOURCE =
      """
      package own;
      import dev.puzzleq.api.*;
      public class Mine implements KeyedPuzzle<Mine.Ask, Mine.Ask> {
        public record Ask(long n) {}
        record Kept(long n) {}
        static class Library {}
        public String name() { return "mine"; }
        public Ask handle(Ask request, State state) { state.get(Kept.class); return request; }
      }
      """;

  private static final List<String> BUILT_IN =
      List.of("wallgrid", "saper", "diagonals", "dice", "ninja");

  @TempDir Path folder;

  private Path classes() {
    return folder.resolve("classes");
  }

  private void compile(String source) throws IOException {
    Path file = Files.writeString(folder.resolve("Mine.java"), source);
    String path = System.getProperty("java.class.path");
    run("javac", "-proc:none", "-cp", path, "-d", classes().toString(), file.toString());
  }

  private void list(String file, String className) throws IOException {
    Files.createDirectories(classes().resolve(file).getParent());
    Files.writeString(classes().resolve(file), className);
  }

  private String jar() throws IOException {
    String jar = Files.createDirectories(folder.resolve("lib")).resolve("own.jar").toString();
    run("jar", "cf", jar, "-C", classes().toString(), ".");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static List<String> load(String variable) {
    var path = new ClassPath(variable, "");
    var puzzles = new Puzzles(path.loader());
    puzzles.refuseUnlisted(path);
    return puzzles.handlers().stream().map(Handler::name).toList();
  }

  private static void assertRefused(String variable, String... said) {
    assertThatThrownBy(() -> load(variable))
        .isInstanceOfSatisfying(Exit.class, exit -> assertThat(exit.status()).isEqualTo(2))
        .hasMessageContainingAll(said);
  }

  @Test
  void aUsersPuzzleFollowsTheBuiltInOnesHoweverItsPathIsWritten() throws IOException {
    compile(SOURCE);
    list(Puzzles.SERVICES, "own.Mine");
    String jar = jar();
    for (String path : List.of(jar, classes().toString(), folder + "/lib/*", jar + "::" + jar)) {
      assertThat(load(path))
          .hasSize(6)
          .startsWith(BUILT_IN.toArray(String[]::new))
          .endsWith("mine");
    }
  }

  @Test
  void aJarWithNoPuzzleIsLeftAlone() throws IOException {
    compile("package own; public class Mine implements Runnable { public void run() {} }");
    assertThat(load(jar())).isEqualTo(BUILT_IN);
  }

  @Test
  void aPuzzleThatIsNotListedIsNamed() throws IOException {
    compile(SOURCE);
    assertRefused(jar(), "own.Mine", "own.jar", Puzzles.SERVICES);
    list("META-INF/services/dev.puzzleq.api.KeyedPuzzle", "own.Mine");
    assertRefused(classes().toString(), "own.Mine", Puzzles.SERVICES);

    var inLib = new ClassPath("", jar());
    assertThatThrownBy(() -> new Puzzles(inLib.loader()).refuseUnlisted(inLib))
        .hasMessageContaining("own.Mine");
  }

  @Test
  void aWrongPathIsNamed() throws IOException {
    compile(SOURCE);
    list(Puzzles.SERVICES, "Mine");
    assertRefused(jar(), "Mine not found", "full name");
    assertRefused(folder + "/lib", "lib/*");
    assertRefused(folder + "/other.jar", "other.jar", "does not exist");
    assertRefused(folder + "/Mine.java", "cannot read", "Mine.java");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "mine"         | "dice"                            | DiceHandler and own.Mine both have the name dice
          "mine"         | "My.Puzzle"                       | cannot have the name 'My.Puzzle'
          return "mine"; | throw new RuntimeException("no"); | threw java.lang.RuntimeException: no
          public class   | class                             | public constructor
          Ask(long n)    | Ask(Thread n)                     | Ask.n holds a java.lang.Thread
          Kept(long n)   | Kept(Library n)                   | Kept.n holds a own.Mine$Library
          """)
  void aMistakeInTheClassIsNamed(String right, String wrong, String said) throws IOException {
    compile(SOURCE.replace(right, wrong));
    list(Puzzles.SERVICES, "own.Mine");
    assertRefused(jar(), "own.Mine", said);
  }

  @Test
  void aMissingLibraryIsNamed() throws IOException {
    compile(SOURCE.replace("static class", "Object used = new Library(); static class"));
    list(Puzzles.SERVICES, "own.Mine");
    Files.delete(classes().resolve("own/Mine$Library.class"));
    assertRefused(jar(), "own.Mine: it needs own.Mine$Library");
  }

  @Test
  void aClassForANewerJavaIsNamed() throws IOException {
    compile(SOURCE);
    Path file = classes().resolve("own/Mine.class");
    byte[] bytes = Files.readAllBytes(file);
    bytes[7] = 120;
    Files.write(file, bytes);
    assertRefused(jar(), "own.Mine", "no services file");
    list(Puzzles.SERVICES, "own.Mine");
    assertRefused(
        classes().toString(),
        "own.Mine is built for a newer Java",
        "--release " + Runtime.version().feature());
  }
}
