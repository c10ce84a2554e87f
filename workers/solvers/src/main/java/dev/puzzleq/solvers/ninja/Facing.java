package dev.puzzleq.solvers.ninja;

/** Where a guard looks, in the order in which he turns. Left and front are the lower numbers. */
public enum Facing {
  LEFT,
  BACK,
  RIGHT,
  FRONT;

  Facing turned() {
    return switch (this) {
      case LEFT -> BACK;
      case BACK -> RIGHT;
      case RIGHT -> FRONT;
      case FRONT -> LEFT;
    };
  }
}
