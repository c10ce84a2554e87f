/** Internal. A worker process: its settings, its threads and each thread's Kafka clients. */
@NullMarked
package dev.puzzleq.runtime;

import org.jspecify.annotations.NullMarked;
