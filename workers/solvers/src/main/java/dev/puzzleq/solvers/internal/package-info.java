/** Shared with puzzleq's other modules. Not supported: it may change in any release. */
@NullMarked
package dev.puzzleq.solvers.internal;

import org.jspecify.annotations.NullMarked;
