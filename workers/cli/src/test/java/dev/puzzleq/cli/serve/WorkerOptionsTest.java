package dev.puzzleq.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.WorkerSettings.Quotas;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class WorkerOptionsTest {
  private static Quotas limits(String... arguments) {
    return CommandLine.populateCommand(new WorkerOptions(), arguments).settings().quotas();
  }

  @Test
  void quotasComeFromTheHeapAndReceiptsLastTenMinutesByDefault() {
    assertThat(limits()).isEqualTo(new Quotas(null, null, Duration.ofMinutes(10)));
  }

  @Test
  void eachQuotaHasItsOwnOption() {
    Quotas limits = limits("--grid-quota=64m", "--receipt-quota=500K");

    assertThat(limits.stateBytes()).isEqualTo(64L << 20);
    assertThat(limits.receiptBytes()).isEqualTo(500L << 10);
    assertThatThrownBy(() -> limits("--receipt-quota=lots"))
        .hasMessageStartingWith("--receipt-quota is 'lots'");
  }

  @ParameterizedTest
  @CsvSource({"250ms,PT0.25S", "2s,PT2S", "10m,PT10M", "24H,PT24H", "30d,P30D", "1.5h,PT90M"})
  void theWindowIsANumberAndAUnit(String text, Duration window) {
    assertThat(limits("--idempotency-window", text).idempotencyWindow()).isEqualTo(window);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10", "0s", "-1m", "1,5h", "1w", "", "999999999d"})
  void anyOtherWindowIsRefusedByName(String text) {
    assertThatThrownBy(() -> limits("--idempotency-window=" + text))
        .hasMessageContaining("--idempotency-window");
  }
}
