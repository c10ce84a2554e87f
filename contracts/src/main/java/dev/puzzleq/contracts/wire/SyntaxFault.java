package dev.puzzleq.contracts.wire;

import dev.puzzleq.contracts.internal.Printable;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** Words a parser's complaint for someone who has never heard of Jackson. */
final class SyntaxFault {
  /** Where Jackson turns from the fault to advice about its own settings. */
  private static final Pattern ADVICE =
      Pattern.compile("(: enable `| \\(not recognized as| \\(for | \\(consider).*", Pattern.DOTALL);

  private SyntaxFault() {}

  static String describe(JacksonException fault) {
    String said = String.valueOf(fault.getOriginalMessage());
    if (fault instanceof UnexpectedEndOfInputException
        || said.startsWith("Unexpected end-of-input")) {
      return "the value is cut short";
    }
    TokenStreamLocation at = fault.getLocation();
    String where =
        at == null || at.getByteOffset() < 0 ? "" : " near byte " + (at.getByteOffset() + 1);
    return "the value is not JSON"
        + where
        + ": "
        + Printable.of(Printable.cut(ADVICE.matcher(said).replaceFirst(""), 160));
  }
}
