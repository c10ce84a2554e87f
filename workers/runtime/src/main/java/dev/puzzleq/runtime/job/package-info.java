/** Internal. One job, from its record to the records that answer it. Nothing here sends. */
@NullMarked
package dev.puzzleq.runtime.job;

import org.jspecify.annotations.NullMarked;
