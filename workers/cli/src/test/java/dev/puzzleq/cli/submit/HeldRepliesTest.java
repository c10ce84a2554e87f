package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HeldRepliesTest {
  private static final List<byte[]> REPLIES =
      List.of("a".repeat(4000).getBytes(UTF_8), "b".repeat(4000).getBytes(UTF_8));

  @Test
  void repliesPastTheBoundComeBackWholeFromDisk() throws Exception {
    try (var held = new HeldReplies(5000)) {
      var kept = REPLIES.stream().map(held::keep).toList();
      assertThat(kept).extracting(each -> each.isInMemory()).containsExactly(true, false);
      assertThat(kept.stream().map(held::take)).containsExactlyElementsOf(REPLIES);
      assertThat(kept.get(1).getPath()).doesNotExist();
      assertThat(held.keep(REPLIES.get(0)).isInMemory()).isTrue();
    }
  }

  @Test
  void closingDeletesWhatWasNeverPrinted() throws Exception {
    var held = new HeldReplies(0);
    var file = held.keep(REPLIES.get(0)).getPath();
    assertThat(file).exists();
    held.close();
    assertThat(file).doesNotExist();
  }
}
