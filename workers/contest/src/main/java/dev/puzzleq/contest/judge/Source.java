package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.solvers.internal.TextFiles;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;

/** A student's source file. The name is its path within the submission, and the text is decoded. */
record Source(String name, Language language, String text) {
  private static final int MAX_BYTES = 1 << 20;

  /** Comments, text blocks, strings and characters in Java, C and C++. */
  private static final Pattern NOT_CODE =
      Pattern.compile(
          "//.*+|(?s:/\\*.*?(?:\\*/|\\z))"
              + "|(?s:\"\"\"\\s(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+(?:\"\"\")?)"
              + "|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?|'(?:\\\\\\w{2,5}|\\\\?.)'");

  private static final Pattern INCLUDE =
      Pattern.compile("#\\s*include\\s*\"([^\"\\n\\x00]+)\"|" + NOT_CODE.pattern());

  private static final Pattern PUBLIC_TYPE =
      Pattern.compile(
          "\\bpublic\\b[^;{]{0,500}?\\b(?:class|interface|enum|record)\\s+([\\p{L}\\w$]+)");

  static Source read(String name, Language language, Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new NotAProgram(name + " is over 1 MB");
    }
    try (Reader text = decode(file)) {
      return new Source(name, language, IOUtils.toString(text));
    }
  }

  /** Reads UTF-8, or UTF-16 with a byte-order mark. Other encodings lose only their accents. */
  static Reader decode(Path file) throws IOException {
    return new InputStreamReader(
        TextFiles.utf8(Files.newInputStream(file), CodingErrorAction.REPLACE), UTF_8);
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

  /** The name of a Java file's public top-level type. */
  Optional<String> publicType() {
    var topLevel = new StringBuilder();
    int depth = 0;
    for (char c : code().toCharArray()) {
      if (depth == 0) {
        topLevel.append(c);
      }
      if (c == '{' || c == '(') {
        depth++;
      } else if (c == '}' || c == ')') {
        depth--;
      }
    }
    return PUBLIC_TYPE.matcher(topLevel).results().map(it -> it.group(1)).findFirst();
  }

  /** The files that C or C++ includes in quotes, as paths within the submission. */
  List<String> includes() {
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    return INCLUDE
        .matcher(text)
        .results()
        .filter(it -> it.group(1) != null)
        .map(it -> FilenameUtils.normalize(folder + it.group(1), true))
        .filter(Objects::nonNull)
        .toList();
  }

  private String code() {
    return language == Language.PYTHON
        ? text.replaceAll("#.*", "")
        : NOT_CODE.matcher(text).replaceAll(" ");
  }
}
