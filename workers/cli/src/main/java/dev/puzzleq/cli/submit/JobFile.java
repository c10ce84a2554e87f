package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.contracts.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into jobs by their braces alone, so that JSON Lines, pretty-printed objects and an
 * array all work, memory stays bounded, and a broken job does not take the next one with it.
 */
final class JobFile {
  private static final int END = -1;
  private static final int CTRL_Z = 0x1A;
  private static final int LOOK_AHEAD = 4096;

  /** One job's text in UTF-8, cut short if its size is over the limit. */
  record Piece(ByteBuffer text, long size, int line, int column) {}

  private final String name;
  private final long size;
  private final InputStream stream;
  private final StringBuilder text = new StringBuilder();
  private BufferedReader in = new BufferedReader(Reader.nullReader());
  private boolean utf16;
  private boolean begun;
  private boolean inArray;
  private int ahead;
  private boolean hasAhead;
  private int previous;
  private long position;
  private int line = 1;
  private int column = 1;

  JobFile(String name, InputStream stream, long size) {
    this.name = name;
    this.stream = stream;
    this.size = size;
  }

  /** No file means standard input. */
  static JobFile open(@Nullable Path file) {
    try {
      if (file != null && Files.isDirectory(file)) {
        throw new IOException("it is a directory");
      }
      return file == null
          ? new JobFile("standard input", System.in, 0)
          : new JobFile(file.toString(), Files.newInputStream(file), Files.size(file));
    } catch (IOException e) {
      throw Exit.cannot("read", String.valueOf(file), e);
    }
  }

  String name() {
    return name;
  }

  /** How much has been read, from 0 to 1; 0 if the size is unknown. */
  double share() {
    return size == 0 ? 0 : (double) position * (utf16 ? 2 : 1) / size;
  }

  /** Null at the end. It reads no further than the end of the job's last line. */
  @Nullable Piece next() {
    try {
      if (!begun) {
        begin();
      }
      return nextPiece();
    } catch (CharacterCodingException e) {
      throw new Exit(Exit.USAGE, name + " is not valid UTF-16 after line " + line, e);
    } catch (IOException e) {
      throw Exit.cannot("read", name, e);
    }
  }

  /** UTF-8 passes through byte for byte, so a bad byte fails its own job and no other. */
  private void begin() throws IOException {
    var bytes = new PushbackInputStream(stream, 3);
    byte[] start = bytes.readNBytes(3);
    String mark = HexFormat.of().formatHex(start);
    utf16 = mark.startsWith("feff") || mark.startsWith("fffe");
    if (!mark.equals("efbbbf")) {
      bytes.unread(start);
    }
    in =
        new BufferedReader(
            new InputStreamReader(bytes, (utf16 ? UTF_16 : ISO_8859_1).newDecoder()), 64 * 1024);
    begun = true;
    skip(" \t\r\n");
    inArray = peek() == '[';
    if (inArray) {
      take();
    }
  }

  private @Nullable Piece nextPiece() throws IOException {
    skip(" \t\r\n," + (char) CTRL_Z);
    if (inArray && peek() == ']') {
      inArray = false;
      take();
      return nextPiece();
    }
    text.setLength(0);
    long start = position;
    int startLine = line;
    int startColumn = column;
    if (peek() == END) {
      if (!inArray) {
        return null;
      }
      inArray = false;
      text.append('{'); // the array was never closed: report it as one job cut short
    } else if (peek() != '{' || keepObject()) {
      keepStrayText();
    }
    byte[] bytes = text.toString().getBytes(utf16 ? UTF_8 : ISO_8859_1);
    return new Piece(
        ByteBuffer.wrap(bytes), Math.max(position - start, bytes.length), startLine, startColumn);
  }

  /** Returns whether the object was closed and has something on its line that is no job. */
  private boolean keepObject() throws IOException {
    int depth = 0;
    boolean inString = false;
    boolean lineStart = false;
    boolean valueDue = false;
    do {
      int c = peek();
      if (c == END
          || (inString && isLineEnd(c))
          || (lineStart && c == '{' && (!valueDue || looksLikeAJob()))) {
        return false;
      }
      keep();
      if (inString && c == '\\' && peek() != END && !isLineEnd(peek())) {
        keep();
      } else if (c == '"') {
        inString = !inString;
      } else if (!inString) {
        depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      }
      lineStart = isLineEnd(c) || (lineStart && c <= ' ');
      valueDue = c <= ' ' ? valueDue : ":,[".indexOf(c) >= 0;
    } while (depth > 0);
    if (inArray) {
      return false;
    }
    skip(" \t," + (char) CTRL_Z);
    return peek() != '{';
  }

  /** Whether the line that starts here names a puzzle, as nothing inside a request does. */
  private boolean looksLikeAJob() throws IOException {
    in.mark(LOOK_AHEAD + 1);
    var rest = new StringBuilder();
    for (int c = in.read();
        c != END && !isLineEnd(c) && rest.length() < LOOK_AHEAD - 1;
        c = in.read()) {
      rest.append((char) c);
    }
    in.reset();
    return rest.indexOf("\"puzzle\"") >= 0;
  }

  private void keepStrayText() throws IOException {
    while (peek() != END && !isLineEnd(peek()) && !(inArray && (peek() == ',' || peek() == ']'))) {
      keep();
    }
  }

  private void skip(String characters) throws IOException {
    while (characters.indexOf(peek()) >= 0) {
      take();
    }
  }

  private void keep() throws IOException {
    char c = (char) take();
    if (text.length() <= Limits.VALUE_BYTES) {
      text.append(c);
    }
  }

  private int peek() throws IOException {
    if (!hasAhead) {
      ahead = in.read();
      hasAhead = true;
    }
    return ahead;
  }

  private int take() throws IOException {
    int c = peek();
    hasAhead = false;
    position++;
    column = isLineEnd(c) ? 1 : column + 1;
    line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
    previous = c;
    return c;
  }

  private static boolean isLineEnd(int c) {
    return c == '\n' || c == '\r';
  }
}
