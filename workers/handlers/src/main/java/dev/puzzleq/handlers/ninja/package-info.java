/** Ninja jobs. */
@NullMarked
package dev.puzzleq.handlers.ninja;

import org.jspecify.annotations.NullMarked;
