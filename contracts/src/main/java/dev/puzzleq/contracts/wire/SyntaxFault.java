package dev.puzzleq.contracts.wire;

import dev.puzzleq.contracts.internal.Printable;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** Rewrites Jackson's syntax errors for callers, who do not know Jackson or its settings. */
final class SyntaxFault {
  /** Matches where a message stops describing the fault and starts advising on settings. */
  private static final Pattern ADVICE =
      Pattern.compile("(: enable `| \\(not recognized as| \\(for | \\(consider).*", Pattern.DOTALL);

  private SyntaxFault() {}

  /** Describes a value whose byte at this index is zero, or is not UTF-8. */
  static String describeUnreadable(byte[] value, int index) {
    if (value[index] != 0) {
      return "the request is not UTF-8 at byte " + (index + 1);
    } else if (index == 0 && (value.length == 1 || value[1] != '{')) {
      return "the request starts with a zero byte and no JSON follows, so it looks like Avro or Protobuf";
    }
    return "the request has a zero at byte " + (index + 1) + ", as UTF-16 or binary data would";
  }

  static String describe(JacksonException fault) {
    String said = String.valueOf(fault.getOriginalMessage());
    if (fault instanceof UnexpectedEndOfInputException
        || said.startsWith("Unexpected end-of-input")) {
      return "the request is cut short";
    }
    TokenStreamLocation at = fault.getLocation();
    String where =
        at == null || at.getByteOffset() < 0 ? "" : " near byte " + (at.getByteOffset() + 1);
    return "the request is not JSON"
        + where
        + ": "
        + Printable.of(Printable.cut(ADVICE.matcher(said).replaceFirst(""), 160));
  }
}
