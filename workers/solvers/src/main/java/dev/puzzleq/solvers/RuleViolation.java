package dev.puzzleq.solvers;

/** Input that breaks a puzzle's rules or exceeds a limit: the one exception that solvers throw. */
public final class RuleViolation extends IllegalArgumentException {
  static final String TEXT_PATH = "input";

  private static final long serialVersionUID = 1;

  private final boolean overLimit;
  private final String path;
  private final int line;
  private final int column;

  private RuleViolation(String message, boolean overLimit, String path, int line, int column) {
    super(message);
    this.overLimit = overLimit;
    this.path = path;
    this.line = line;
    this.column = column;
  }

  public static RuleViolation invalid(String path, String message) {
    return new RuleViolation(message, false, path, 0, 0);
  }

  public static RuleViolation aboveLimit(String path, String message) {
    return new RuleViolation(message, true, path, 0, 0);
  }

  /** The same fault, found at this place in a contest text. */
  public RuleViolation at(int line, int column) {
    return new RuleViolation(String.valueOf(getMessage()), overLimit, TEXT_PATH, line, column);
  }

  /** True if the input is too big, false if it is wrong. */
  public boolean overLimit() {
    return overLimit;
  }

  /** The field of a JSON request, such as {@code guards[2].row}; {@code input} for a text. */
  public String path() {
    return path;
  }

  /** Counted from 1 in a contest text, and 0 for any other fault. */
  public int line() {
    return line;
  }

  /** Counted in characters from 1 in a contest text, and 0 for any other fault. */
  public int column() {
    return column;
  }
}
