package dev.puzzleq.solvers;

import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows an output's tokens along the right answers, assuming one layout, and keeps the score. */
final class Scoring {
  /** Where one answer of the output ends and the next begins. */
  enum Layout {
    /** At the end of a line. Blank lines are skipped. */
    LINES,
    /** At the first white space after as many tokens as the right answer has. */
    WORDS
  }

  /** Scoring stops at an answer with this many extra tokens, because the line may be endless. */
  private static final int MAX_SURPLUS = 1_000;

  private final Layout layout;
  private final Iterator<String> rightAnswers;
  private final OutputTokens tokens;

  private long answers;
  private long right;
  private Grade.@Nullable Fault fault;
  private boolean over;

  /** The right answer that is due, or null after the last. */
  private @Nullable String answer;

  /** The index in {@link #answer} of the token that is due. */
  private int position;

  private int surplus;
  private boolean wrong;

  Scoring(Layout layout, Iterator<String> rightAnswers, OutputTokens tokens) {
    this.layout = layout;
    this.rightAnswers = rightAnswers;
    this.tokens = tokens;
    nextAnswer();
  }

  /** Whether the rest of the output can no longer change the score. */
  boolean isOver() {
    return over;
  }

  /** Ends the current answer if the gap before the token just found is one between answers. */
  void endAnswerAtGap() {
    if (over || answer == null || position == 0) {
      return;
    }
    boolean complete = position == answer.length();
    if (layout == Layout.LINES ? tokens.startsLine() : complete && tokens.followsSpace()) {
      if (!complete && fault == null) {
        fault = tokens.faultAfterPrevious(answers, expected(answer) + "the line ends here");
      }
      right += complete && !wrong ? 1 : 0;
      nextAnswer();
    }
  }

  /** The right answer that both scorings are about to start on, or null if they are not in step. */
  @Nullable String answerDueInBoth(Scoring other) {
    boolean inStep = answers == other.answers && position == 0 && other.position == 0;
    return inStep && other.answer != null ? answer : null;
  }

  void takeRightAnswer() {
    right++;
    nextAnswer();
  }

  void takeToken() {
    if (over) {
      return;
    }
    if (answer == null) {
      over = true;
      noteSurplus(answers + 1, "no more answers");
    } else if (position == answer.length()) {
      over = ++surplus > MAX_SURPLUS;
      noteSurplus(answers, "the end of answer " + answers);
    } else {
      compareToken(answer);
    }
  }

  Grade finish() {
    if (answer != null && position == answer.length()) {
      right += wrong ? 0 : 1;
      nextAnswer();
    }
    if (answer != null && fault == null) {
      fault = tokens.faultHere(answers, expected(answer) + "the text ends here");
    }
    while (answer != null) {
      nextAnswer();
    }
    return new Grade(answers, right, Optional.ofNullable(fault));
  }

  private void compareToken(String due) {
    int end = tokenEnd(due);
    if (!tokens.matches(due, position, end)) {
      wrong = true;
      if (fault == null) {
        fault = tokens.faultHere(answers, expected(due) + "found " + tokens.shown());
      }
    }
    position = end < due.length() && due.charAt(end) == ' ' ? end + 1 : end;
  }

  private void noteSurplus(long number, String expected) {
    wrong = true;
    if (fault == null) {
      fault = tokens.faultHere(number, "expected " + expected + ", but found " + tokens.shown());
    }
  }

  private String expected(String due) {
    String token = due.substring(position, tokenEnd(due));
    return "expected '" + token + "' in answer " + answers + ", but ";
  }

  private int tokenEnd(String due) {
    if (OutputTokens.isPunctuation(due.charAt(position))) {
      return position + 1;
    }
    int end = position + 1;
    while (end < due.length()
        && due.charAt(end) != ' '
        && !OutputTokens.isPunctuation(due.charAt(end))) {
      end++;
    }
    return end;
  }

  private void nextAnswer() {
    answer = rightAnswers.hasNext() ? rightAnswers.next() : null;
    answers += answer == null ? 0 : 1;
    position = 0;
    surplus = 0;
    wrong = false;
  }
}
