/** Internal. Grid commands, and how a grid is laid out in its key's entries. */
@NullMarked
package dev.puzzleq.handlers.wallgrid;

import org.jspecify.annotations.NullMarked;
