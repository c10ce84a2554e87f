package dev.puzzleq.contracts;

import dev.puzzleq.contracts.internal.Printable;

/** The topic and group names of one deployment, all of which start with its prefix. */
public record Topics(String prefix) {
  public static final String DEFAULT_PREFIX = "puzzles";

  public Topics {
    if (!prefix.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
      throw new IllegalArgumentException(
          "a topic prefix is 1 to 100 letters, digits, dots, dashes and underscores, not "
              + Printable.quote(prefix));
    }
  }

  public String requests(String puzzle) {
    return prefix + "." + puzzle + ".requests";
  }

  public String responses(String puzzle) {
    return prefix + "." + puzzle + ".responses";
  }

  public String state(String puzzle) {
    return prefix + "." + puzzle + ".state";
  }

  public String events(String puzzle) {
    return prefix + "." + puzzle + ".events";
  }

  public String deadLetters() {
    return prefix + ".dead-letters";
  }

  public String group(String puzzle) {
    return prefix + "." + puzzle + ".workers";
  }

  public String transactionalIdPrefix() {
    return prefix + ".tx.";
  }
}
