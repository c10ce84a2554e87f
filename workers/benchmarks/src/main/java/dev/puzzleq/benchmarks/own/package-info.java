/** A puzzle as a user writes one, against the public API alone. */
@NullMarked
package dev.puzzleq.benchmarks.own;

import org.jspecify.annotations.NullMarked;
