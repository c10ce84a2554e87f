package dev.puzzleq.cli.submit;

import dev.puzzleq.contracts.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/**
 * Cuts JSON Lines, pretty-printed objects or an array into jobs. Jackson finds where each job ends.
 * It cannot go on after a syntax error, so each job gets a parser of its own, and {@link
 * #takeBrokenJob} finds where to resume.
 */
final class JobSplitter {
  private static final int END = -1;

  /** What may stand between jobs on a line. DOS tools end a file with Ctrl-Z. */
  private static final String FILLER = " \t,\u001A";

  /** Jackson reads ahead by its buffer, and notices the limit one buffer late. */
  private static final int LOOK_AHEAD = Limits.VALUE_BYTES + 16 * 1024;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength(Limits.VALUE_BYTES)
                  .maxNumberLength(Limits.VALUE_BYTES)
                  .maxNameLength(Limits.VALUE_BYTES)
                  .build())
          .build();

  private final BufferedReader in;
  private final Charset toBytes;
  private final StringBuilder text = new StringBuilder();
  private boolean begun;
  private boolean inArray;
  private int previous;
  private int lastKept;
  private long position;
  private int line = 1;
  private int column = 1;

  JobSplitter(Reader reader, Charset toBytes) {
    this.in = new BufferedReader(reader, 64 * 1024);
    this.toBytes = toBytes;
  }

  /** How many characters have been read. */
  long position() {
    return position;
  }

  int line() {
    return line;
  }

  /** Returns null at the end. */
  @Nullable Piece next() throws IOException {
    skip(FILLER + "\r\n");
    while (peek() == (inArray ? ']' : '[') && (inArray || !begun)) {
      begun = true;
      inArray = take() == '[';
      skip(FILLER + "\r\n");
    }
    begun = true;
    text.setLength(0);
    long start = position;
    int startLine = line;
    int startColumn = column;
    if (peek() != END) {
      takeJob(startColumn);
    } else if (inArray && lastKept != ']') {
      inArray = false;
      text.append('{'); // the array was never closed: report it as one job cut short
    } else {
      return null;
    }
    byte[] bytes = text.toString().getBytes(toBytes);
    long size = text.length() > Limits.VALUE_BYTES ? position - start : 0;
    return new Piece(bytes, Math.max(size, bytes.length), startLine, startColumn);
  }

  private void takeJob(int indent) throws IOException {
    boolean isObject = peek() == '{';
    int length = isObject ? lookAhead(JobSplitter::lengthOfObject, 0) : 0;
    if (length == 0) {
      takeBrokenJob(indent, isObject);
      return;
    }
    for (int i = 0; i < length; i++) {
      keep();
    }
    if (!inArray) {
      skip(FILLER);
      if (peek() != END && peek() != '{' && !isLineEnd(peek())) {
        takeBrokenJob(indent, false); // stray text makes the whole line suspect
      }
    }
  }

  /**
   * Takes text up to the next job: an object that names a puzzle, or that starts a line no further
   * right than the broken job did. It also stops after the line that seems to close the broken job,
   * so that a typed job is answered at once.
   */
  private void takeBrokenJob(int indent, boolean isObject) throws IOException {
    int lineIndent = indent;
    keep();
    for (int c = peek(); c != END; c = peek()) {
      if (isLineEnd(previous)) {
        lineIndent = 0;
      }
      if (lineIndent == 0 && c > ' ') {
        lineIndent = column;
      }
      boolean closed = !isObject || (lastKept == '}' && lineIndent <= indent);
      boolean startsLine = column == lineIndent && lineIndent <= indent;
      if ((isLineEnd(c) && closed)
          || (c == '{' && (startsLine || lookAhead(JobSplitter::namesPuzzle, false)))) {
        break;
      }
      keep();
    }
    while (text.length() <= Limits.VALUE_BYTES && isLineEnd(text.charAt(text.length() - 1))) {
      text.setLength(text.length() - 1);
    }
  }

  /** Parses from here and rewinds. The fallback is for text that is not JSON, or is too long. */
  private <T> T lookAhead(Function<JsonParser, T> reading, T fallback) throws IOException {
    in.mark(LOOK_AHEAD);
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), in)) {
      parser.nextToken();
      return reading.apply(parser);
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException broken) {
      return fallback;
    } finally {
      in.reset();
    }
  }

  private static int lengthOfObject(JsonParser parser) {
    return (int) parser.skipChildren().currentLocation().getCharOffset();
  }

  private static boolean namesPuzzle(JsonParser parser) {
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      if (name.equals("puzzle")) {
        return true;
      }
      parser.nextToken();
      parser.skipChildren();
    }
    return false;
  }

  private void skip(String characters) throws IOException {
    while (characters.indexOf(peek()) >= 0) {
      take();
    }
  }

  private void keep() throws IOException {
    int c = take();
    lastKept = c <= ' ' || c == ',' ? lastKept : c;
    if (text.length() <= Limits.VALUE_BYTES) {
      text.append((char) c);
    }
  }

  private int peek() throws IOException {
    in.mark(1);
    int c = in.read();
    in.reset();
    return c;
  }

  private int take() throws IOException {
    int c = in.read();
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
