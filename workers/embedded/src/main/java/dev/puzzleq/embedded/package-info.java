/**
 * The workers, and a real broker if wanted, inside the caller's JVM: for tests and for one command.
 */
@NullMarked
package dev.puzzleq.embedded;

import org.jspecify.annotations.NullMarked;
