package dev.puzzleq.contracts;

import dev.puzzleq.contracts.internal.Message;
import dev.puzzleq.contracts.internal.Value;

/** A job for one puzzle, whose result is an {@code R}. */
public interface Request<R> extends Message {
  String puzzle();

  R readResult(Value result);
}
