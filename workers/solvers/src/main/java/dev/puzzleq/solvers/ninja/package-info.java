/**
 * The earliest unseen way through a guarded hall. {@link Hall} checks and crosses one hall and
 * {@link NinjaText} answers a contest text.
 */
@NullMarked
package dev.puzzleq.solvers.ninja;

import org.jspecify.annotations.NullMarked;
