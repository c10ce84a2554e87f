package dev.puzzleq.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Reads users' files as their editors saved them. */
public final class TextFiles {
  private TextFiles() {}

  /**
   * Reads UTF-16 if a byte-order mark says so, and otherwise the given charset. The mark is left
   * out, and a byte that does not belong to the charset is an error.
   */
  public static InputStreamReader reader(InputStream stream, Charset otherwise) throws IOException {
    return decode(withoutMark(stream), otherwise);
  }

  /** The text as UTF-8 with no byte-order mark. Unless it was UTF-16, its bytes are not checked. */
  public static InputStream utf8(InputStream stream) throws IOException {
    BOMInputStream bytes = withoutMark(stream);
    return isUtf16(bytes)
        ? ReaderInputStream.builder().setReader(decode(bytes, UTF_8)).setCharset(UTF_8).get()
        : bytes;
  }

  private static BOMInputStream withoutMark(InputStream stream) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(stream)
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }

  private static boolean isUtf16(BOMInputStream bytes) throws IOException {
    return bytes.hasBOM() && !bytes.hasBOM(ByteOrderMark.UTF_8);
  }

  private static InputStreamReader decode(BOMInputStream bytes, Charset otherwise)
      throws IOException {
    Charset charset = isUtf16(bytes) ? Charset.forName(bytes.getBOMCharsetName()) : otherwise;
    return new InputStreamReader(bytes, charset.newDecoder());
  }
}
