package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Message;

/** What a change did, for the events topic. It writes the fields that follow the versions. */
public interface Event extends Message {
  String op();

  /** No less than its fields take as JSON. */
  int mostBytes();

  /** Takes in the event that follows it for the same key, if one event can tell of both. */
  default boolean absorb(Event next) {
    return false;
  }
}
