/** What the five solvers share: the one exception, and reading contest text. JDK only. */
@NullMarked
package dev.puzzleq.solvers;

import org.jspecify.annotations.NullMarked;
