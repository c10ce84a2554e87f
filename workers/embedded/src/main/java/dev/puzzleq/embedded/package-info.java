/** The real workers, and a real broker if wanted, for the tests of a project that uses puzzleq. */
@NullMarked
package dev.puzzleq.embedded;

import org.jspecify.annotations.NullMarked;
