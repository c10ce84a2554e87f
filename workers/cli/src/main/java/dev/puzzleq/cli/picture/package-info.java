/** Self-contained SVG pictures of solved cases. Nothing here reads or writes a file. */
@NullMarked
package dev.puzzleq.cli.picture;

import org.jspecify.annotations.NullMarked;
