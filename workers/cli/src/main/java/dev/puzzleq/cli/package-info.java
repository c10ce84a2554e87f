/** Internal. The entry point, and what all commands share: options, output and exit statuses. */
@NullMarked
package dev.puzzleq.cli;

import org.jspecify.annotations.NullMarked;
