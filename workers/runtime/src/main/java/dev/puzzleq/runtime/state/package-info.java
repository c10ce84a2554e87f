/** Internal. State per key: in memory, on the compacted topic, and which partition is its home. */
@NullMarked
package dev.puzzleq.runtime.state;

import org.jspecify.annotations.NullMarked;
