package dev.puzzleq.solvers;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * How someone's output compares with the right one. An answer is one line of the right output.
 * Letter case, leading zeros, the kind of minus and white space around brackets and commas do not
 * matter.
 *
 * <p>An output may have one answer on each line or run them together, and a wrong answer may be of
 * any length. So the output is scored twice, line by line and word by word, and the better score
 * counts. A wrong answer then does not spoil the answers after it.
 *
 * @param answers how many answers the right output has
 * @param right how many of them the output has in their places
 * @param fault the first difference, or empty if there is none
 */
public record Grade(long answers, long right, Optional<Fault> fault) {

  /**
   * A difference and its place in the output, all counted from 1.
   *
   * @param answer one more than there are answers, if the output goes on after the last
   * @param message short and safe to print, whatever the output holds
   */
  public record Fault(long answer, int line, int column, String message) {}

  /**
   * Solves the input, with a solver such as {@code DiceText::solve}, and grades the output.
   *
   * @throws RuleViolation if the input is faulty
   */
  public static Grade of(BiConsumer<Text, Consumer<String>> solver, Text input, Text output) {
    List<String> rightAnswers = new ArrayList<>();
    solver.accept(input, rightAnswers::add);
    return of(rightAnswers, output);
  }

  /**
   * Grades an output of any length in constant memory, against a solver's lines. Two iterators over
   * those lines are read side by side, each to its end.
   */
  public static Grade of(Iterable<String> rightAnswers, Text output) {
    var tokens = new OutputTokens(output.cursor());
    var byLines = new Scoring(Scoring.Layout.LINES, rightAnswers.iterator(), tokens);
    var byWords = new Scoring(Scoring.Layout.WORDS, rightAnswers.iterator(), tokens);
    while (!(byLines.isOver() && byWords.isOver()) && tokens.findNext()) {
      byLines.endAnswerAtGap();
      byWords.endAnswerAtGap();
      // Most lines are the right answer letter for letter, and need no splitting into tokens.
      String answer = byLines.answerDueInBoth(byWords);
      if (answer != null && tokens.skipIfRestOfLine(answer)) {
        byLines.takeRightAnswer();
        byWords.takeRightAnswer();
      } else {
        tokens.read();
        byLines.takeToken();
        byWords.takeToken();
      }
    }
    Grade lines = byLines.finish();
    Grade words = byWords.finish();
    return lines.right > words.right ? lines : words;
  }

  public boolean correct() {
    return fault.isEmpty();
  }
}
