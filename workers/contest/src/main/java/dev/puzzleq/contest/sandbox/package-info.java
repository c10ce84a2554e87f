/** Internal. Runs a program that nobody trusts: in bubblewrap, and within limits. */
@NullMarked
package dev.puzzleq.contest.sandbox;

import org.jspecify.annotations.NullMarked;
