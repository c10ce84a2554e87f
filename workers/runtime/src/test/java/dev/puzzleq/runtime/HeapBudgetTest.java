package dev.puzzleq.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.runtime.state.Homes;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
  private static final long HEAP = 512L << 20;
  private static final Homes HOMES = new Homes(6);

  @Test
  void twoStatefulPuzzlesShareWhatOneWouldHave() {
    var one = new HeapBudget(HEAP, 1, 1);
    var two = new HeapBudget(HEAP, 1, 2);
    assertThat(two.quota(HOMES)).isEqualTo(one.quota(HOMES) / 2);
    assertThat(two.receiptQuota(HOMES)).isEqualTo(one.receiptQuota(HOMES) / 2);
  }
}
