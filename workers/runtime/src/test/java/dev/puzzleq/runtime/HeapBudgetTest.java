package dev.puzzleq.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
  private static final long HEAP = 512L << 20;
  private static final int HOMES = 6;

  @Test
  void aHeapThatCannotWorkIsRefusedWithTheSizeThatCan() {
    assertThatThrownBy(() -> new HeapBudget(128L << 20, 1, 1).checkHolds(5))
        .isInstanceOf(CannotRun.class)
        .hasMessageContainingAll("128 MB is too small", "-Xmx256m");
    assertThat(new HeapBudget(256L << 20, 1, 1).tooSmall(300L << 20))
        .hasMessageContainingAll("300 MB of state", "-Xmx768m");
  }

  @Test
  void twoStatefulPuzzlesShareWhatOneWouldHave() {
    var one = new HeapBudget(HEAP, 1, 1);
    var two = new HeapBudget(HEAP, 1, 2);
    assertThat(two.limits(WorkerSettings.Quotas.DEFAULT, HOMES).quotaBytes())
        .isEqualTo(one.limits(WorkerSettings.Quotas.DEFAULT, HOMES).quotaBytes() / 2);
    assertThat(two.limits(WorkerSettings.Quotas.DEFAULT, HOMES).receiptQuotaBytes())
        .isEqualTo(one.limits(WorkerSettings.Quotas.DEFAULT, HOMES).receiptQuotaBytes() / 2);
  }
}
