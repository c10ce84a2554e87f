package dev.puzzleq.contracts;

/** The bounds on any request, whatever its puzzle. */
public final class Limits {
  public static final int VALUE_BYTES = 900_000;
  public static final int KEY_BYTES = 1024;
  public static final int HEADER_BYTES = 1024;
  public static final int IDEMPOTENCY_KEY_BYTES = 255;
  public static final int NESTING = 32;
  public static final int ID_CHARACTERS = 256;
  public static final int MESSAGE_CHARACTERS = 500;

  private Limits() {}
}
