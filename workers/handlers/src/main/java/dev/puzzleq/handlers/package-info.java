/**
 * Internal. Finds the puzzles, built-in and users' alike. Each built-in one has a package below
 * this one.
 */
@NullMarked
package dev.puzzleq.handlers;

import org.jspecify.annotations.NullMarked;
