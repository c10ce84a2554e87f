package dev.puzzleq.cli.judge;

import java.util.Locale;

enum Verdict {
  ACCEPTED,
  WRONG_MARK,
  ILLEGAL_REVEAL,
  BAD_LINE,
  TIME_LIMIT,
  EARLY_EXIT;

  String words() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
