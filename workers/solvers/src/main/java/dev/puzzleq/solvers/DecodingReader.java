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
import org.jspecify.annotations.Nullable;

/**
 * Decodes UTF-8, or UTF-16 that starts with its mark. Unlike {@code InputStreamReader}, it hands
 * over every character that precedes a bad byte before it throws, so the fault has a position.
 */
final class DecodingReader extends Reader {
  private final InputStream in;
  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 14).flip();
  private @Nullable CharsetDecoder decoder;
  private boolean ended;

  DecodingReader(InputStream in) {
    this.in = in;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    if (decoder == null) {
      decoder = detectCharset().newDecoder();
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

  private Charset detectCharset() throws IOException {
    while (!ended && bytes.limit() < 2) {
      fetch();
    }
    return switch (bytes.limit() < 2 ? 0 : bytes.getChar(0)) {
      case 0xFEFF -> UTF_16BE;
      case 0xFFFE -> UTF_16LE;
      default -> UTF_8;
    };
  }

  private void fetch() throws IOException {
    bytes.compact();
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    ended = count < 0;
    bytes.position(bytes.position() + Math.max(count, 0)).flip();
  }
}
