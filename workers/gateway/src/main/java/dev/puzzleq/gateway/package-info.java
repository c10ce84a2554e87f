/**
 * Internal. Turns HTTP calls into jobs through the Java client. {@code JobRoutes} follows one call.
 */
@NullMarked
package dev.puzzleq.gateway;

import org.jspecify.annotations.NullMarked;
