package dev.puzzleq.contracts;

/** Something that is sent as a JSON object. */
public interface Message {
  /** Writes the fields, without the braces. */
  void write(JsonOut out);
}
