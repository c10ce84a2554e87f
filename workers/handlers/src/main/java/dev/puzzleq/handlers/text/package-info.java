/**
 * What a puzzle provides so that its contest texts can be solved from files, and what it is given.
 */
@NullMarked
package dev.puzzleq.handlers.text;

import org.jspecify.annotations.NullMarked;
