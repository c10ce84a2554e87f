/** Internal. Self-contained SVG pictures of solved cases. Nothing here reads or writes a file. */
@NullMarked
package dev.puzzleq.contest.picture;

import org.jspecify.annotations.NullMarked;
