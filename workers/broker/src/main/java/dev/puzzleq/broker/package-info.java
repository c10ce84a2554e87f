/**
 * Internal. A real Kafka broker inside this JVM, for {@code dev}, {@code --embedded} and the
 * fixture.
 */
@NullMarked
package dev.puzzleq.broker;

import org.jspecify.annotations.NullMarked;
