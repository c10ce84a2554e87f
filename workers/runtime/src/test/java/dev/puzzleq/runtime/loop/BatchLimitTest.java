package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BatchLimitTest {
  private static final long MB = 1 << 20;

  private Duration now = Duration.ZERO;
  private final BatchLimit limit = new BatchLimit(16 * MB, () -> now.toNanos());

  @Test
  void quickCommitsTakeItToItsMostAtOnce() {
    assertThat(afterQuickCommits()).isEqualTo(128 * MB);
  }

  @Test
  void theBurstThatAQuotaAllowsDoesNotUndoWhatASlowCommitShowed() {
    limit.committed(4 * MB, Duration.ofSeconds(2));
    assertThat(afterQuickCommits()).isEqualTo(2 * MB);

    now = now.plusSeconds(10);
    assertThat(afterQuickCommits()).isEqualTo(4 * MB);

    now = now.plusDays(1);
    assertThat(afterQuickCommits()).isEqualTo(128 * MB);
  }

  @Test
  void aSmallBatchThatIsSlowSaysNothingAboutSize() {
    limit.committed(300, Duration.ofSeconds(2));
    assertThat(afterQuickCommits()).isEqualTo(128 * MB);
  }

  @Test
  void afterAnOutageItIsBackAtItsFloorAtOnce() {
    for (int i = 0; i < 20; i++) {
      limit.failed(limit.bytes());
    }
    assertThat(limit.bytes()).isEqualTo(1);
    assertThat(afterQuickCommits()).isEqualTo(MB);
  }

  private long afterQuickCommits() {
    for (int i = 0; i < 30; i++) {
      limit.committed(limit.bytes(), Duration.ofMillis(50));
    }
    return limit.bytes();
  }
}
