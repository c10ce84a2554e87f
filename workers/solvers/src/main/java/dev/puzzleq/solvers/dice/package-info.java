/**
 * Where a die ends up after rolling along a route. {@link Route} parses and rolls one route and
 * {@link DiceText} answers a contest text.
 */
@NullMarked
package dev.puzzleq.solvers.dice;

import org.jspecify.annotations.NullMarked;
