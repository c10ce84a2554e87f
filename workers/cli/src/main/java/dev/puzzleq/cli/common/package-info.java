/** Internal. What the commands share: options, the connection to Kafka, and output. */
@NullMarked
package dev.puzzleq.cli.common;

import org.jspecify.annotations.NullMarked;
