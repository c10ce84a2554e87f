/** The same work as its users would write it on Kafka Streams and Spring Kafka, and the ceiling. */
@NullMarked
package dev.puzzleq.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
