/** Internal. Ninja jobs and texts: crossing a hall, or checking a route through it. */
@NullMarked
package dev.puzzleq.handlers.ninja;

import org.jspecify.annotations.NullMarked;
