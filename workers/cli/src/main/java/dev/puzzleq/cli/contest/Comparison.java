package dev.puzzleq.cli.contest;

import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.solvers.Text;
import java.util.Optional;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** Follows someone's output along the right answer, up to the first token that differs. */
final class Comparison {
  private final Input output;
  private final Text text;
  private final Tokens tokens;
  private long answers;
  private @Nullable String difference;

  Comparison(Input output, Text text) {
    this.output = output;
    this.text = text;
    this.tokens = new Tokens(text);
  }

  void expect(String line) {
    answers++;
    var words = new StringTokenizer(line);
    while (difference == null && words.hasMoreTokens()) {
      String word = words.nextToken();
      Optional<Tokens.Token> found = tokens.next();
      if (found.isEmpty() || !found.get().means(word)) {
        difference = describe(Printable.quote(word) + " in answer " + answers, found);
      }
    }
  }

  /** Call after the last line that is expected. */
  Optional<String> firstDifference() {
    if (difference != null) {
      return Optional.of(difference);
    }
    return tokens.next().map(extra -> describe("no more answers", Optional.of(extra)));
  }

  private String describe(String expected, Optional<Tokens.Token> found) {
    String place =
        found
            .map(token -> output.place(token.line(), token.column()))
            .orElseGet(() -> output.place(text.line(), text.column()));
    String instead =
        found.map(token -> "found " + Printable.quote(token.text())).orElse("the text ends here");
    return place + ": expected " + expected + ", but " + instead;
  }
}
