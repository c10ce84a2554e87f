/** A thread's transactional producer, and the tracking that says which topic made a send fail. */
@NullMarked
package dev.puzzleq.runtime.send;

import org.jspecify.annotations.NullMarked;
