package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import java.util.Optional;
import java.util.function.Function;

/**
 * Turns a request into a result, or throws a {@code Rejection}. It does no I/O and has no fields
 * that change.
 */
public sealed interface Handler {
  String puzzle();

  non-sealed interface Stateless extends Handler {
    Message handle(Value request);
  }

  non-sealed interface Stateful extends Handler {
    /**
     * Reads the request, and then opens its key's entries once. A rejection that follows the
     * opening is taken to come from the state, so a retry with the same idempotency key gets it
     * again. Opening rejects a job that has no key.
     */
    Message handle(Value request, Function<Entries.Access, Entries> open);

    /** The most heap that the entries under this header can ever take. The quota is charged it. */
    long footprint(byte[] header);

    /** What the keys name, in the plural, for logs and metrics. */
    String noun();

    /** The command that prints the state as jobs, for messages that tell how to save it. */
    default Optional<String> exportCommand() {
      return Optional.empty();
    }
  }
}
