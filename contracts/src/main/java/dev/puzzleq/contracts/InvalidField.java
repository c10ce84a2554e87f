package dev.puzzleq.contracts;

/** A field of a message is absent or has the wrong type. Bad input is routine: no stack trace. */
public final class InvalidField extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String path;

  InvalidField(String path, String fault) {
    super(path + " " + fault, null, false, false);
    this.path = path;
  }

  /** Where the field is, such as {@code guards[2].row}. */
  public String path() {
    return path;
  }
}
