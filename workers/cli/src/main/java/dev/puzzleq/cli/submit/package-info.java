/** Internal. The {@code submit} command: a file of jobs in, their replies out in the same order. */
@NullMarked
package dev.puzzleq.cli.submit;

import org.jspecify.annotations.NullMarked;
