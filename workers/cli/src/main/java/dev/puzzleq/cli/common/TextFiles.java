package dev.puzzleq.cli.common;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads users' files as their editors saved them. */
public final class TextFiles {
  private TextFiles() {}

  /**
   * Reads UTF-16 if a byte-order mark says so, and otherwise the given charset. The mark is left
   * out, and a byte that does not belong to the charset is an error.
   */
  public static InputStreamReader reader(InputStream stream, Charset otherwise) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(stream)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    boolean utf16 = bytes.hasBOM() && !bytes.hasBOM(ByteOrderMark.UTF_8);
    Charset charset = utf16 ? Charset.forName(bytes.getBOMCharsetName()) : otherwise;
    return new InputStreamReader(bytes, charset.newDecoder());
  }
}
