package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Turns a request into a result, or throws a {@code Rejection}. It does no I/O and has no fields
 * that change.
 */
public sealed interface Handler {
  String puzzle();

  /** The names of its request topics and their groups, as {@code Topics} takes them. */
  default List<String> queues() {
    return this instanceof SometimesSlow slow
        ? List.of(puzzle(), slow.slowQueue())
        : List.of(puzzle());
  }

  non-sealed interface Stateless extends Handler {
    Message handle(Value request);
  }

  /** Its slow jobs move to a topic of their own, if they have no key, and run on every core. */
  interface SometimesSlow extends Stateless {
    /** Whether solving would take over a millisecond or so. It must itself be quick. */
    boolean isSlow(Value request);

    /** The name that stands for the puzzle's in the topic and the group for its slow jobs. */
    default String slowQueue() {
      return puzzle() + "-slow";
    }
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
