package dev.puzzleq.solvers;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decodes UTF-8, or UTF-16 that starts with a byte-order mark, and drops the mark. Unlike {@code
 * InputStreamReader}, it hands over every character that precedes a bad byte before it throws, so
 * the fault has a line and a column.
 */
final class DecodingReader extends Reader {
  private static final String MARK = "\uFEFF";

  private final InputStream in;
  private final CodingErrorAction onBadBytes;
  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 14).flip();
  private @Nullable CharsetDecoder decoder;
  private boolean ended;

  DecodingReader(InputStream in, CodingErrorAction onBadBytes) {
    this.in = in;
    this.onBadBytes = onBadBytes;
  }

  /** For a text that someone else decoded, who may have left the mark in. */
  static String withoutMark(String text) {
    return text.startsWith(MARK) ? text.substring(1) : text;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    if (decoder == null) {
      decoder = skipMark().newDecoder().onMalformedInput(onBadBytes);
    }
    CharBuffer chars = CharBuffer.wrap(into, offset, length);
    while (true) {
      CoderResult result = decoder.decode(bytes, chars, ended);
      if (chars.position() > offset) {
        return chars.position() - offset;
      }
      if (!result.isUnderflow()) {
        result.throwException();
      }
      if (ended) {
        return -1;
      }
      fetch();
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Steps over the mark, if there is one, and returns the encoding that it stands for. */
  private Charset skipMark() throws IOException {
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      if (skip(MARK.getBytes(charset))) {
        return charset;
      }
    }
    return UTF_8;
  }

  /** Waits for no byte beyond the first that differs: in a live game there may be no more yet. */
  private boolean skip(byte[] start) throws IOException {
    for (int i = 0; i < start.length; i++) {
      while (!ended && bytes.limit() <= i) {
        fetch();
      }
      if (bytes.limit() <= i || bytes.get(i) != start[i]) {
        return false;
      }
    }
    bytes.position(start.length);
    return true;
  }

  private void fetch() throws IOException {
    bytes.compact();
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    ended = count < 0;
    bytes.position(bytes.position() + Math.max(count, 0)).flip();
  }
}
