/** Internal. What one thread does: poll, compute, commit, and after a failure start over. */
@NullMarked
package dev.puzzleq.runtime.loop;

import org.jspecify.annotations.NullMarked;
