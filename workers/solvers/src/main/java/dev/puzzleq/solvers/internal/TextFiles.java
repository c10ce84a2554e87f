package dev.puzzleq.solvers.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Reads users' files as their editors saved them. */
public final class TextFiles {
  private TextFiles() {}

  /**
   * The text as UTF-8 with no byte-order mark. It is converted if its mark says UTF-16; otherwise
   * its bytes are not checked. This waits for the first three bytes.
   */
  public static InputStream utf8(InputStream stream, CodingErrorAction onBrokenUtf16)
      throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(stream)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    if (!bytes.hasBOM() || bytes.hasBOM(ByteOrderMark.UTF_8)) {
      return bytes;
    }
    var utf16 = Charset.forName(bytes.getBOMCharsetName()).newDecoder();
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(bytes, utf16.onMalformedInput(onBrokenUtf16)))
        .setCharset(UTF_8)
        .get();
  }
}
