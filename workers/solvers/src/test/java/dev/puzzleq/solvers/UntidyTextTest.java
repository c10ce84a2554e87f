package dev.puzzleq.solvers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UntidyTextTest {
  @ParameterizedTest
  @EnumSource
  void everyUntidyFormGivesTheCleanResult(Format format) {
    for (String form : formsOf(format.sample)) {
      String marked = "\uFEFF" + form;
      assertThat(format.solve(Text.of(form))).isEqualTo(format.output);
      assertThat(format.solve(Text.job(marked))).isEqualTo(format.output);
      assertThat(format.solve(form.getBytes(UTF_8))).isEqualTo(format.output);
      for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
        byte[] bytes = marked.getBytes(charset);
        assertThat(format.solve(bytes)).isEqualTo(format.output);
        assertThat(format.solve(Text.of(byteByByte(bytes)))).isEqualTo(format.output);
      }
    }
  }

  @Test
  void diagonalsMayEndWithoutAZero() {
    assertThat(Format.DIAGONALS.solve(Text.of("10 100"))).isEqualTo("23");
    assertThat(Format.DIAGONALS.solve(Text.of("0"))).isEqualTo("0");
  }

  @Test
  void badBytesAfterTheClosingZeroAreNotNoticed() {
    assertThat(Format.DIAGONALS.solve("10 0 ÿ junk".getBytes(ISO_8859_1))).isEqualTo("7");
  }

  @Test
  void theStreamIsNotReadAgainAfterTheClosingZero() {
    assertThat(Format.DIAGONALS.solve(failingAfter("10 0\r"))).isEqualTo("7");
  }

  @Test
  void aFailingStreamIsNotBlamedOnTheText() {
    assertThatThrownBy(() -> Format.DIAGONALS.solve(failingAfter("10 ")))
        .isInstanceOf(UncheckedIOException.class);
  }

  private static List<String> formsOf(String clean) {
    return List.of(
        clean,
        clean.replace("\n", "\r\n"),
        clean.replace('\n', '\r'),
        clean.replace('\n', ' '),
        clean.replace("\n", " \n\n\t"),
        clean.replace(" ", "\t\u00A0\u202F"),
        clean.replace("\n", " ".repeat(150_000) + "\n"),
        clean.strip(),
        clean.strip() + "\u001A",
        clean + "\u001A\r\n",
        clean.toUpperCase(Locale.ROOT),
        clean.toLowerCase(Locale.ROOT),
        clean.replace('-', '−'),
        clean.replace('-', '–'),
        clean.replaceAll("\\d+", "0".repeat(40) + "$0"));
  }

  private static InputStream byteByByte(byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(length, 1));
      }
    };
  }

  private static Text failingAfter(String text) {
    InputStream closed = InputStream.nullInputStream();
    try {
      closed.close();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return Text.of(new SequenceInputStream(new ByteArrayInputStream(text.getBytes(UTF_8)), closed));
  }
}
