/**
 * Internal. Saper jobs: one move of our player, one whole game, or refereeing the moves of another
 * player.
 */
@NullMarked
package dev.puzzleq.handlers.saper;

import org.jspecify.annotations.NullMarked;
