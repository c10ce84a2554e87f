package dev.puzzleq.cli.submit;

import static java.nio.charset.CodingErrorAction.REPORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.solvers.internal.TextFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.AutoCloseInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/**
 * Reads JSON Lines, pretty-printed objects or an array, one job at a time in bounded memory.
 * Jackson finds where each job ends. It cannot go on after a syntax error, so each job gets a
 * parser of its own, and reading resumes on the line after a broken one.
 */
final class JobFile {
  private static final int END = -1;

  /**
   * What may stand between jobs on a line. DOS tools end a file with Ctrl-Z, and the last three are
   * the bytes of a byte-order mark, which is left in the middle when files are joined.
   */
  private static final String FILLER = " \t,\u001A\u00EF\u00BB\u00BF";

  /** How far reading can go back, to the second line of a job that proves broken. */
  private static final int REWIND_BYTES = 2 * Limits.VALUE_BYTES;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Limits.VALUE_BYTES)
                  .maxNameLength(Limits.VALUE_BYTES)
                  .build())
          .build();

  private final String name;
  private final long fileSize;
  private final BoundedInputStream counted;
  private final byte[] text = new byte[Limits.VALUE_BYTES + 1];
  private InputStream in;
  private boolean begun;
  private long size;
  private int arrayLine;
  private boolean inArray;
  private boolean afterObject;
  private boolean lastWasBroken;
  private int previous;
  private int line = 1;
  private int column = 1;

  /** The size is 0 if it is unknown. */
  JobFile(String name, InputStream stream, long fileSize) {
    this.name = name;
    this.fileSize = fileSize;
    // If it were read again after its end, a terminal would wait for another Ctrl-D.
    InputStream once = Uncheck.get(AutoCloseInputStream.builder().setInputStream(stream));
    counted = Uncheck.get(BoundedInputStream.builder().setInputStream(once));
    in = counted;
  }

  /** No file means standard input. */
  static JobFile open(@Nullable Path file) {
    String name = file == null ? "standard input" : file.toString();
    try {
      if (file != null && Files.isDirectory(file)) {
        throw new IOException("it is a directory");
      }
      return file == null
          ? new JobFile(name, System.in, 0)
          : new JobFile(name, Files.newInputStream(file), Files.size(file));
    } catch (IOException e) {
      throw Exit.cannot("read", name, e);
    }
  }

  String name() {
    return name;
  }

  /** How much has been read, from 0 to 1; 0 if the size is unknown. */
  double share() {
    return fileSize == 0 ? 0 : (double) counted.getCount() / fileSize;
  }

  /** Returns null at the end. It waits for no more input than the job's last line. */
  @Nullable Piece next() {
    try {
      if (!begun) {
        begun = true;
        in = new BufferedInputStream(TextFiles.utf8(in, REPORT)); // this waits for the first bytes
      }
      return read();
    } catch (CharacterCodingException e) {
      throw new Exit(Exit.USAGE, name + " is not valid UTF-16 after line " + line, e);
    } catch (IOException e) {
      throw Exit.cannot("read", name, e);
    }
  }

  private @Nullable Piece read() throws IOException {
    skip(FILLER + "\r\n");
    while (inArray ? peek() == ']' : peek() == '[' && !afterObject) {
      inArray = take() == '[';
      arrayLine = line;
      skip(FILLER + "\r\n");
    }
    afterObject |= !inArray && peek() == '{';
    size = 0;
    int startLine = line;
    int startColumn = column;
    if (peek() == '{') {
      lastWasBroken = !keepObject();
    } else if (peek() != END) {
      lastWasBroken = true;
      keepStrayText();
    } else if (inArray && !lastWasBroken) {
      inArray = false;
      keep('{'); // the array was never closed: report it as one job cut short
    } else {
      return null;
    }
    return new Piece(
        Arrays.copyOf(text, (int) Math.min(size, text.length)), size, startLine, startColumn);
  }

  /** Returns whether it was well-formed. */
  private boolean keepObject() throws IOException {
    int indent = column;
    var feed = new Feed();
    // This reader lets a bad byte pass. It stays in the text, and fails its own job and no other.
    var chars = new InputStreamReader(feed, UTF_8);
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), chars)) {
      parser.nextToken();
      parser.skipChildren();
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException broken) {
      if (inArray && line == arrayLine && previous == '}') {
        return false; // an array on one line goes on after the brace
      }
      feed.endWithLine();
      if (feed.sizeOfFirstLine == "{".length()) {
        keepLinesIndentedPast(indent);
      }
      return false;
    }
    if (!inArray) {
      skip(FILLER);
      if (peek() != '{') {
        keepRestOfLine(); // stray text makes the whole line suspect
      }
    }
    return true;
  }

  /** Keeps the rest of the line or, in an array on one line, what stands before the next object. */
  private void keepStrayText() throws IOException {
    boolean oneLine = inArray && line == arrayLine;
    for (int c = peek(); c != END && !isLineEnd(c) && !(oneLine && c == '{'); c = peek()) {
      keep(take());
    }
    inArray &= !(oneLine && previous == ']');
  }

  /** Keeps the body of a pretty-printed object, and its closing brace. */
  private void keepLinesIndentedPast(int indent) throws IOException {
    for (skip(" \t\r\n"); peek() != END && column > indent; skip(" \t\r\n")) {
      keep('\n');
      keepRestOfLine();
    }
    if (peek() == '}') {
      keep(take());
    }
  }

  private void keepRestOfLine() throws IOException {
    for (int c = peek(); c != END && !isLineEnd(c); c = peek()) {
      keep(take());
    }
  }

  /**
   * The parser's input, which is kept as the job's text. Each read stops after a closing brace or a
   * line, so the parser takes nothing of the next job and waits for no line that it does not need.
   * Indentation is left out, so that pretty-printing does not push a job over the size limit.
   */
  private final class Feed extends InputStream {
    private final int firstLine = line;
    private long sizeOfFirstLine = -1;
    private int firstLineEnd;
    private long pastFirstLine;
    private boolean indenting;

    @Override
    public int read() throws IOException {
      int c = take();
      if (c == END) {
        return END;
      }
      if (sizeOfFirstLine >= 0) {
        pastFirstLine++;
      } else if (isLineEnd(c)) {
        sizeOfFirstLine = size;
        in.mark(REWIND_BYTES);
        firstLineEnd = c;
      }
      boolean blank = indenting && (c == ' ' || c == '\t' || isLineEnd(c));
      indenting = blank || isLineEnd(c);
      if (!blank) {
        keep(c);
      }
      return c;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = 0;
      for (int c = 0; count < length && c != '}' && !isLineEnd(c); ) {
        c = read();
        if (c == END) {
          return count == 0 ? END : count;
        }
        bytes[offset + count++] = (byte) c;
      }
      return count;
    }

    /** Ends a broken job with its first line or, if that is too far back, with the current one. */
    void endWithLine() throws IOException {
      if (sizeOfFirstLine < 0 || pastFirstLine >= REWIND_BYTES) {
        if (!isLineEnd(previous)) {
          keepRestOfLine();
        }
        return;
      }
      in.reset();
      size = sizeOfFirstLine;
      previous = firstLineEnd;
      line = firstLine + 1;
      column = 1;
    }
  }

  private void skip(String bytes) throws IOException {
    while (bytes.indexOf(peek()) >= 0) {
      take();
    }
  }

  private void keep(int c) {
    if (size < text.length) {
      text[(int) size] = (byte) c;
    }
    size++;
  }

  private int peek() throws IOException {
    in.mark(1);
    int c = in.read();
    in.reset();
    return c;
  }

  private int take() throws IOException {
    int c = in.read();
    if (c != END) {
      column = isLineEnd(c) ? 1 : column + 1;
      line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
      previous = c;
    }
    return c;
  }

  private static boolean isLineEnd(int c) {
    return c == '\n' || c == '\r';
  }
}
