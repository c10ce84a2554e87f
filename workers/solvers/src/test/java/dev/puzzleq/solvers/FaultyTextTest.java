package dev.puzzleq.solvers;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static dev.puzzleq.solvers.Violations.assertOverLimit;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.solvers.ninja.Hall;
import dev.puzzleq.solvers.ninja.NinjaText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultyTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DIAGONALS | ''                   | 1:1  | the text ends
          DIAGONALS | 10/ 1,000            | 2:2  | found "1,000"
          DIAGONALS | 10 0.5               | 1:4  | found "0.5"
          DIAGONALS | 10 −3                | 1:4  | is -3
          DIAGONALS | -                    | 1:1  | found "-"
          DIAGONALS | -9999999999999999999 | 1:1  | is too small
          WALLGRID  | ''                   | 1:1  | the text ends
          WALLGRID  | 0                    | 1:1  | n is 0
          WALLGRID  | 5//remove 2 5        | 3:10 | y is 5, on the border
          WALLGRID  | 5 remove 4294967298  | 1:10 | x is too large
          WALLGRID  | 5 remove 2           | 1:11 | expected y
          WALLGRID  | 5 counts             | 1:3  | found "counts"
          DICE      | 2/X./                | 3:1  | ends after 1
          DICE      | 1 X.Y.               | 1:5  | "Y." follows
          DICE      | 1X.                  | 1:1  | found "1X."
          DICE      | -1                   | 1:1  | 0 or more
          DICE      | 2/X. Y1 2X.          | 2:6  | space inside a number
          DICE      | 1/X3/Y               | 2:3  | followed by nothing
          NINJA     | 1/3 1/2 2 L          | 3:1  | pillars
          NINJA     | 1/3 1/1 7 L          | 3:3  | outside the hall
          NINJA     | 1/3 2/1 1 L/1 1 R    | 4:3  | two guards
          NINJA     | 1/3 1/1 1 U          | 3:5  | found "U"
          NINJA     | 1/3 -1               | 2:3  | guards is -1
          NINJA     | 1/3 0/3 0            | 3:1  | "3" follows
          """)
  void aFaultNamesItsPlaceAndCause(Format format, String text, String place, String cause) {
    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      Text in = Text.of("\uFEFF" + text.replace("/", lineEnd));
      RuleViolation fault = assertInvalid("input", () -> format.solve(in));
      assertThat(placeOf(fault)).isEqualTo(place);
      assertThat(fault).hasMessageContaining(cause);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "DIAGONALS, 1 1000000000000000001,  1:3",
    "DIAGONALS, 1 18446744073709551626, 1:3",
    "WALLGRID,  1001,                   1:1",
    "DICE,      1 Y1000000000X.,        1:4",
    "NINJA,     1 4294967297 0,         1:3",
    "NINJA,     1 500 10001,            1:7"
  })
  void aValueAboveItsLimitIsToldApartFromAWrongOne(Format format, String text, String place) {
    assertThat(placeOf(assertOverLimit("input", () -> format.solve(Text.of(text)))))
        .isEqualTo(place);
  }

  @Test
  void aRouteMayFillItsLimitButNotPassIt() {
    String full = "1\n" + "X".repeat(100_000);
    assertThat(Format.DICE.solve(Text.of(full + "  \n"))).startsWith("position (100000,0)");
    assertThat(placeOf(assertOverLimit("input", () -> Format.DICE.solve(Text.of(full + "  X")))))
        .isEqualTo("2:100001");
  }

  @Test
  void aJobOfTooMuchAreaIsRefusedBeforeAnyHallButAFileIsNot() {
    String tenHalls = "1000 0\n".repeat(10);
    String tooMany = "11\n" + tenHalls + "1 0";
    List<Hall> halls = new ArrayList<>();

    RuleViolation fault =
        assertOverLimit("input", () -> NinjaText.read(Text.job(tooMany), halls::add));
    assertThat(placeOf(fault)).isEqualTo("12:1");
    assertThat(halls).isEmpty();

    NinjaText.read(Text.job("10\n" + tenHalls), halls::add);
    NinjaText.read(Text.of(tooMany), halls::add);
    assertThat(halls).hasSize(10 + 11);
  }

  @Test
  void badBytesAreReportedWhereTheyStand() {
    byte[] latin = ("1\n".repeat(20_000) + "12 é 0").getBytes(ISO_8859_1);
    byte[] cutShort = Arrays.copyOf("\uFEFF1\n23".getBytes(UTF_16LE), 9);

    assertThat(placeOf(assertInvalid("input", () -> Format.DIAGONALS.solve(latin))))
        .isEqualTo("20001:4");
    assertThat(placeOf(assertInvalid("input", () -> Format.DIAGONALS.solve(cutShort))))
        .isEqualTo("2:2");
  }

  @Test
  void badBytesInARouteAndUtf16WithNoMarkAreBlamedOnTheEncoding() {
    for (byte[] bytes : List.of("1 Xé.".getBytes(ISO_8859_1), "1 X.".getBytes(UTF_16LE))) {
      assertThat(assertInvalid("input", () -> Format.DICE.solve(bytes)))
          .hasMessageEndingWith("save the file as UTF-8");
    }
  }

  @Test
  void textAfterACtrlZIsNotDroppedSilently() {
    assertThat(assertInvalid("input", () -> Format.DIAGONALS.solve(Text.of("1 \u001A 2"))))
        .hasMessageContaining("Ctrl-Z");
  }

  @Test
  void aQuotedTokenIsShortAndHasNothingInvisible() {
    Text in = Text.of("\u001B\u200B" + "a".repeat(1_000));
    assertThat(assertInvalid("input", () -> Format.DIAGONALS.solve(in)))
        .hasMessageEndingWith("\"\\u001B\\u200B" + "a".repeat(18) + "...\"");
  }

  @Property(seed = "1", tries = 2_000)
  void anyBytesGetAResultOrALocatedFault(@ForAll Format format, @ForAll byte[] bytes) {
    assertAnswered(format, bytes);
  }

  @Property(seed = "2", tries = 5_000)
  void aDamagedSampleGetsAResultOrALocatedFault(@ForAll Format format, @ForAll Random random) {
    byte[] bytes = ("\uFEFF" + format.sample).getBytes(random.nextInt(4) == 0 ? UTF_16LE : UTF_8);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int borrowed = bytes[random.nextInt(bytes.length)];
      bytes[random.nextInt(bytes.length)] =
          (byte) (random.nextBoolean() ? borrowed : random.nextInt());
    }
    assertAnswered(format, bytes);
    assertAnswered(format, Arrays.copyOf(bytes, random.nextInt(bytes.length)));
  }

  private static void assertAnswered(Format format, byte[] bytes) {
    try {
      format.solve(bytes);
    } catch (RuleViolation fault) {
      assertThat(fault.path()).isEqualTo("input");
      assertThat(fault.line()).isPositive();
      assertThat(fault.column()).isPositive();
      assertThat(fault.getMessage()).hasSizeLessThan(300).doesNotContainPattern("\\p{C}");
    }
  }

  private static String placeOf(RuleViolation fault) {
    return fault.line() + ":" + fault.column();
  }
}
