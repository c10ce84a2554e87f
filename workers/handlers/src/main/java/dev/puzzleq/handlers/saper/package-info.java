/** Saper jobs: one move, or one whole game. */
@NullMarked
package dev.puzzleq.handlers.saper;

import org.jspecify.annotations.NullMarked;
