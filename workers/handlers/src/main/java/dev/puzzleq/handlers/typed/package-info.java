/** Internal. Runs a puzzle that is written against the API as one of the engine's handlers. */
@NullMarked
package dev.puzzleq.handlers.typed;

import org.jspecify.annotations.NullMarked;
