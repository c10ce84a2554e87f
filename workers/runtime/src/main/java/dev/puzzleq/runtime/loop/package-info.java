/** What one thread does: poll, compute, commit, and after any failure start over from Kafka. */
@NullMarked
package dev.puzzleq.runtime.loop;

import org.jspecify.annotations.NullMarked;
