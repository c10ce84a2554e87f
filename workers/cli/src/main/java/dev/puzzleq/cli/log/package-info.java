/** Internal. Logback, set up in code: one line for each event, on standard error. */
@NullMarked
package dev.puzzleq.cli.log;

import org.jspecify.annotations.NullMarked;
