/** Internal. Where a reply may go, and which topic is to blame when a send fails. */
@NullMarked
package dev.puzzleq.runtime.reply;

import org.jspecify.annotations.NullMarked;
