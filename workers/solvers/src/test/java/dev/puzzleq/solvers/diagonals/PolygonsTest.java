package dev.puzzleq.solvers.diagonals;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static dev.puzzleq.solvers.Violations.assertOverLimit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.solvers.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PolygonsTest {
  private static final long LIMIT = 1_000_000_000_000_000_000L;

  @Property(seed = "1")
  void agreesWithABinarySearch(@ForAll @LongRange(min = 1, max = LIMIT) long diagonals) {
    long tooFew = 3;
    long enough = 1L << 40;
    while (tooFew + 1 < enough) {
      long middle = (tooFew + enough) / 2;
      if (diagonalsOf(middle).compareTo(BigInteger.valueOf(diagonals)) >= 0) {
        enough = middle;
      } else {
        tooFew = middle;
      }
    }
    assertThat(Polygons.sides(diagonals)).isEqualTo(enough);
  }

  @Property(seed = "2")
  void oneDiagonalTooManyTakesAnotherSide(
      @ForAll @LongRange(min = 4, max = 1_414_213_563) long sides) {
    long exact = diagonalsOf(sides).longValueExact();
    assertThat(Polygons.sides(new long[] {exact - 1, exact, exact + 1}))
        .containsExactly(sides, sides, sides + 1);
  }

  @Test
  void aValueOutOfRangeIsNamedByItsIndex() {
    assertInvalid("diagonals[1]", () -> Polygons.sides(new long[] {1, 0}));
    assertOverLimit("diagonals[0]", () -> Polygons.sides(new long[] {LIMIT + 1}));
    assertThat(assertOverLimit("diagonals", () -> Polygons.sides(Long.MAX_VALUE)))
        .hasMessageContaining("too large");
  }

  @Test
  void aJobHoldsFromNoValuesToTheLimit() {
    long[] full = new long[Polygons.MAX_VALUES];
    Arrays.fill(full, 1);
    assertThat(Polygons.sides(new long[0])).isEmpty();
    assertThat(Polygons.sides(full)).containsOnly(4);
    assertOverLimit("diagonals", () -> Polygons.sides(new long[Polygons.MAX_VALUES + 1]));
  }

  @Test
  void readingATextYieldsTheValuesBeforeItsZero() {
    List<Long> values = new ArrayList<>();
    DiagonalsText.read(Text.of("3 8 0 5"), values::add);
    assertThat(values).containsExactly(3L, 8L);
  }

  private static BigInteger diagonalsOf(long sides) {
    return BigInteger.valueOf(sides).multiply(BigInteger.valueOf(sides - 3)).shiftRight(1);
  }
}
