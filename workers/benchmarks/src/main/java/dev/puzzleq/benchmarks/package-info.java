/** The benchmarks. Engines share one broker, each in a JVM of its own, and take turns. */
@NullMarked
package dev.puzzleq.benchmarks;

import org.jspecify.annotations.NullMarked;
