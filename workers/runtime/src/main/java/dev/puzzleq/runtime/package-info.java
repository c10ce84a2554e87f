/** A worker process: its settings, its threads and the Kafka clients that each thread gets. */
@NullMarked
package dev.puzzleq.runtime;

import org.jspecify.annotations.NullMarked;
