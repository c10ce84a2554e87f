/** The supported way to run a puzzle in a unit test. */
@NullMarked
package dev.puzzleq.api.testing;

import org.jspecify.annotations.NullMarked;
