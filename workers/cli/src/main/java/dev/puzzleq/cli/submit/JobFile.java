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
 * Jackson finds where each job ends. After a syntax error only JSON Lines go on, since only they
 * show where the next job starts.
 */
final class JobFile {
  private static final int END = -1;

  /**
   * What may stand between jobs on a line. DOS tools end a file with Ctrl-Z, and the last three are
   * the bytes of a byte-order mark, which is left in the middle when files are joined.
   */
  private static final String FILLER = " \t,\u001A\u00EF\u00BB\u00BF";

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
  private boolean spansLines;

  private boolean inArray;
  private boolean afterObject;
  private @Nullable Exit stop;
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
    if (stop != null) {
      throw stop;
    }
    pass(FILLER + "\r\n");
    while (inArray ? look() == ']' : look() == '[' && !afterObject) {
      inArray = take() == '[';
      pass(FILLER + "\r\n");
    }
    if (look() == END && inArray) {
      throw new Exit(Exit.USAGE, name + " is cut short: its array is never closed");
    } else if (look() == END) {
      return null;
    }
    afterObject |= !inArray && look() == '{';
    size = 0;
    spansLines = false;
    int startLine = line;
    int startColumn = column;
    if (look() != '{' || !keepObject()) {
      if (size == 0 || !isLineEnd(previous)) {
        keepRestOfLine();
      }
      if (inArray || spansLines) {
        String message =
            "%s is cut short or is not JSON from line %d on, and was read no further; mend it, or use JSON Lines, which go on after a bad line";
        stop = new Exit(Exit.USAGE, message.formatted(name, startLine));
      }
    } else if (!inArray) {
      pass(FILLER);
      if (look() != '{') {
        keepRestOfLine(); // stray text makes the whole line suspect
      }
    }
    return new Piece(
        Arrays.copyOf(text, (int) Math.min(size, text.length)), size, startLine, startColumn);
  }

  /** Returns whether it was well-formed. */
  private boolean keepObject() throws IOException {
    // This reader lets a bad byte pass. It stays in the text, and fails its own job and no other.
    var chars = new InputStreamReader(new Feed(), UTF_8);
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), chars)) {
      parser.nextToken();
      parser.skipChildren();
      return true;
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException broken) {
      return false;
    }
  }

  private void keepRestOfLine() throws IOException {
    while (look() != END && !isLineEnd(look())) {
      keep(take());
    }
  }

  /**
   * The parser's input, which is kept as the job's text. Each read stops after a closing brace or a
   * line, so the parser takes nothing of the next job and waits for no line that it does not need.
   * A space stands for a line end and its indentation, which could push a job over the size limit.
   */
  private final class Feed extends InputStream {
    @Override
    public int read() throws IOException {
      if (size > 0 && isLineEnd(previous)) {
        pass("\r\n");
        if (!inArray && !spansLines && look() == '{') {
          return END; // the next of JSON Lines, after one that was cut short
        }
        pass(" \t\r\n");
        spansLines |= look() != END;
      }
      int c = take();
      if (c != END) {
        keep(isLineEnd(c) ? ' ' : c);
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
  }

  private void pass(String bytes) throws IOException {
    while (bytes.indexOf(look()) >= 0) {
      take();
    }
  }

  private void keep(int c) {
    if (size < text.length) {
      text[(int) size] = (byte) c;
    }
    size++;
  }

  private int look() throws IOException {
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
