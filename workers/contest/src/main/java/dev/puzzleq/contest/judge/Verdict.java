package dev.puzzleq.contest.judge;

import java.util.Locale;

/** How a game ended: one of the referee's four verdicts, or a program that stopped playing. */
enum Verdict {
  ACCEPTED,
  WRONG_MARK,
  ILLEGAL_REVEAL,
  BAD_LINE,
  TIME_LIMIT,
  EARLY_EXIT;

  static Verdict of(String words) {
    return valueOf(words.toUpperCase(Locale.ROOT).replace(' ', '_'));
  }

  String words() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
