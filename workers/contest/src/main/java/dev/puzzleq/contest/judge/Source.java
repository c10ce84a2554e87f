package dev.puzzleq.contest.judge;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** A student's source file. The name is its path within the submission, and the text is decoded. */
record Source(String name, Language language, String text) {
  private static final int MAX_BYTES = 1 << 20;

  /** Comments, strings and characters in Java, C and C++. */
  private static final Pattern NOT_CODE =
      Pattern.compile("//.*+|(?s:/\\*.*?(?:\\*/|\\z))|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?|'\\\\?.'");

  /** Reads UTF-8, or UTF-16 with a byte-order mark. Other encodings lose only their accents. */
  static Source read(String name, Language language, Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new NotAProgram(name + " is over 1 MB");
    }
    try (BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      String charset = requireNonNullElse(bytes.getBOMCharsetName(), "UTF-8");
      return new Source(name, language, IOUtils.toString(bytes, charset));
    }
  }

  /** The name without its folders and its ending. */
  String stem() {
    return FilenameUtils.getBaseName(name);
  }

  boolean mentions(String pattern) {
    return Pattern.compile(pattern).matcher(code()).find();
  }

  /** The first group of the pattern's first match in the code. */
  Optional<String> first(String pattern) {
    return Pattern.compile(pattern).matcher(code()).results().map(it -> it.group(1)).findFirst();
  }

  private String code() {
    return language == Language.PYTHON
        ? text.replaceAll("#.*", "")
        : NOT_CODE.matcher(text).replaceAll(" ");
  }
}
