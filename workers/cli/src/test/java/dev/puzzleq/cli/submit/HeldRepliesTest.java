package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HeldRepliesTest {
  @Test
  void repliesPastTheBoundComeBackWholeFromDisk() {
    var held = new HeldReplies(5000);
    var replies = List.of("a".repeat(4000).getBytes(UTF_8), "b".repeat(4000).getBytes(UTF_8));
    var kept = replies.stream().map(held::keep).toList();
    assertThat(kept.get(1)).isNotInstanceOf(kept.get(0).getClass());
    assertThat(kept.stream().map(held::take)).containsExactlyElementsOf(replies);
  }
}
