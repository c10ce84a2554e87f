package dev.puzzleq.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallOptionsTest {
  @Test
  void optionsBecomeHeadersAndLeaveTheOriginalUnchanged() {
    CallOptions options =
        CallOptions.NONE
            .withIdempotencyKey("k".repeat(255))
            .withDeadline(Instant.ofEpochMilli(1234))
            .withHeader("baggage", "old")
            .withHeader("baggage", "new");
    assertThat(options.headers())
        .containsOnlyKeys("puzzleq_idempotency-key", "puzzleq_deadline", "baggage");
    assertThat(options.headers().get("puzzleq_deadline")).asString().isEqualTo("1234");
    assertThat(options.headers().get("baggage")).asString().isEqualTo("new");
    assertThat(CallOptions.NONE.headers()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 128})
  void anIdempotencyKeyIsMeasuredInBytes(int letters) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CallOptions.NONE.withIdempotencyKey("ż".repeat(letters)))
        .withMessageContaining("1 to 255 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kafka_correlationId", "kafka_replyTopic", "REPLY_PARTITION", "reply_to"})
  void aHeaderThatWouldDivertTheReplyIsRefused(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CallOptions.NONE.withHeader(name, "x"))
        .withMessageContaining(name);
  }
}
