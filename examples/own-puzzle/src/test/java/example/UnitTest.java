package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.testing.PuzzleTester;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** These need no Kafka. */
class UnitTest {
  private final PuzzleTester<Tally.Add, Tally.Total> tally = PuzzleTester.of(new Tally());

  @Test
  void eachKeyHasItsOwnTotal() {
    tally.send("ann", new Tally.Add(5));
    assertEquals(new Tally.Total(1), tally.send("bob", new Tally.Add(1)));
    assertEquals(new Tally.Total(7), tally.send("ann", new Tally.Add(2)));
  }

  @Test
  void aTotalBelowZeroIsRefusedAndChangesNothing() {
    tally.send("ann", new Tally.Add(5));
    var refusal = assertThrows(Rejection.class, () -> tally.send("ann", new Tally.Add(-6)));
    assertEquals(Optional.of("add"), refusal.field());
    assertEquals(Optional.of(new Tally.Total(5)), tally.state("ann", Tally.Total.class));
  }

  @Test
  void stateThatWasStoredEarlierCanStillBeRead() {
    tally.setState("ann", "{\"total\":5}");
    assertEquals(new Tally.Total(6), tally.send("ann", new Tally.Add(1)));
  }

  @Test
  void gcdAnswersInJson() {
    assertEquals("{\"gcd\":6}", PuzzleTester.of(new Gcd()).sendJson(null, "{\"a\":12,\"b\":18}"));
  }
}
