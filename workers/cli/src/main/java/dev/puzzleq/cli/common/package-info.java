/** What the commands share: options, the connection to Kafka, output and exit statuses. */
@NullMarked
package dev.puzzleq.cli.common;

import org.jspecify.annotations.NullMarked;
