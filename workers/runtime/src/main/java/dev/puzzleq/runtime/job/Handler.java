package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.runtime.state.Entries;
import java.util.function.Supplier;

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
    /** Asking for the entries rejects a job that has no key. */
    Message handle(Value request, Supplier<Entries> entries);

    /** The most heap that the entries under this header can ever take. The quota is charged it. */
    long footprint(byte[] header);

    /** What the keys name, in the plural, for logs and metrics. */
    String noun();
  }
}
