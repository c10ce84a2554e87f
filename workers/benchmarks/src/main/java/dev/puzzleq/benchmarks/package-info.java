/** The side-by-side runs: one broker, and each engine in turn in a JVM of its own. */
@NullMarked
package dev.puzzleq.benchmarks;

import org.jspecify.annotations.NullMarked;
