package dev.puzzleq.contracts;

/** A job for one puzzle, whose result is an {@code R}. */
public interface Request<R> extends Message {
  String puzzle();

  R readResult(Value result);
}
