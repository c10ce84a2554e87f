/**
 * The earliest unseen way through a guarded hall. {@link Hall} crosses one hall or checks a route
 * through it, and {@link NinjaText} answers a contest text.
 */
@NullMarked
package dev.puzzleq.solvers.ninja;

import org.jspecify.annotations.NullMarked;
