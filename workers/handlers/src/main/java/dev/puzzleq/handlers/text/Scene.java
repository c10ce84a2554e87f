package dev.puzzleq.handlers.text;

import dev.puzzleq.solvers.dice.Landing;
import dev.puzzleq.solvers.dice.Route;
import dev.puzzleq.solvers.ninja.Crossing;
import dev.puzzleq.solvers.ninja.Hall;
import java.util.List;
import java.util.Optional;

/** A solved case, with all that a picture of it needs. */
public sealed interface Scene {
  /** Row 1 comes first; {@code #} is wall and {@code .} is floor. */
  record Grid(List<String> rows) implements Scene {}

  record Roll(Route route, Landing landing) implements Scene {}

  record GuardedHall(Hall hall, Optional<Crossing> crossing) implements Scene {}
}
