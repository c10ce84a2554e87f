/** What a worker watches from outside its loops. Nothing here blocks. */
@NullMarked
package dev.puzzleq.runtime.watch;

import org.jspecify.annotations.NullMarked;
