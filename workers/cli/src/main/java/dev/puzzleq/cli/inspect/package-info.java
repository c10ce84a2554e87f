/**
 * Internal. The operator's commands: {@code status}, {@code keys}, {@code grids}, {@code
 * dead-letters} and {@code topics}.
 */
@NullMarked
package dev.puzzleq.cli.inspect;

import org.jspecify.annotations.NullMarked;
