package dev.puzzleq;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules between packages. The Maven enforcer holds those between modules. */
class ArchitectureTest {
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.puzzleq");

  private static final DescribedPredicate<JavaClass> SUPPORTED =
      resideInAnyPackage(
          "dev.puzzleq.api",
          "dev.puzzleq.api.testing",
          "dev.puzzleq.client",
          "dev.puzzleq.contracts",
          "dev.puzzleq.solvers..");

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.puzzleq.(**)").should().beFreeOfCycles().check(ALL);
  }

  @Test
  void onlyTheCommandsKnowTheCommandLine() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.puzzleq.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(ALL);
  }

  @Test
  void handlersDoNoKafkaCalls() {
    noClasses()
        .that()
        .resideInAPackage("dev.puzzleq.handlers..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(ALL);
  }

  @Test
  void theApiNeedsNeitherKafkaNorAnotherModule() {
    classes()
        .that()
        .resideInAPackage("dev.puzzleq.api..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.puzzleq.api..",
            "java..",
            "tools.jackson..",
            "com.fasterxml.jackson..",
            "org.jspecify..")
        .check(ALL);
  }

  /**
   * It reads the sources, since a constant such as {@code Dice.PUZZLE} leaves no trace in a class.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "api/src/main",
        "workers/runtime/src/main",
        "workers/gateway/src/main",
        "contracts/src/main/java/dev/puzzleq/contracts/wire"
      })
  void theEngineNamesNoPuzzle(String folder) throws IOException {
    // A small letter before it would make it another word, such as "indices".
    var names =
        Pattern.compile("((?<![a-z])|(?=[A-Z]))(?i:" + String.join("|", Puzzles.names()) + ")");
    try (Stream<Path> files = Files.walk(Program.ROOT.resolve(folder))) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(Files.readAllLines(file))
                      .as("%s", file)
                      .noneMatch(names.asPredicate()));
    }
  }

  @Test
  void theSupportedApiShowsNoInternalType() {
    var internal = resideInAPackage("dev.puzzleq..").and(not(SUPPORTED));
    List<JavaClass> api =
        ALL.that(SUPPORTED).stream()
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .toList();
    assertThat(api)
        .filteredOn(type -> type.getAllClassesSelfIsAssignableTo().stream().anyMatch(internal))
        .isEmpty();
    assertThat(api.stream().flatMap(type -> type.getMembers().stream()))
        .filteredOn(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
        .filteredOn(member -> member.getAllInvolvedRawTypes().stream().anyMatch(internal))
        .isEmpty();
  }
}
