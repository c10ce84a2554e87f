package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LedgerTest {
  @Test
  void noticesEachKindOfBreach() {
    var ledger = new Ledger();
    IntStream.range(0, 4).forEach(i -> ledger.expect("k", "{'rooms':1}"));
    for (String reply :
        List.of(
            "{'id':1,'result':{'rooms':1}}",
            "{'id':0,'result':{'rooms':1}}",
            "{'id':0,'result':{'rooms':1}}",
            "{'id':2,'result':{'rooms':2}}")) {
      ledger.receive("k", Json.of(reply));
    }
    assertThat(ledger.breaches()).isEqualTo(new Ledger.Breaches(1, 1, 1, 1));
  }
}
