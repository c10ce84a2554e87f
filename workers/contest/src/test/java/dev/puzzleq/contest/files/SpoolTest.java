package dev.puzzleq.contest.files;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.util.Iterator;
import org.junit.jupiter.api.Test;

class SpoolTest {
  @Test
  void closesTheFileOfAnIteratorThatStoppedEarly() {
    Iterator<String> lines;
    try (var spool = new Spool()) {
      spool.add("first");
      spool.add("x".repeat(2 << 20));
      lines = spool.iterator();
      lines.next();
    }

    assertThatThrownBy(lines::next).isInstanceOf(UncheckedIOException.class);
  }
}
