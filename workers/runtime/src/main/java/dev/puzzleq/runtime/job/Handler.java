package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A puzzle as the engine sees it. It turns a request into a result, or throws a {@code Rejection}.
 * It does no I/O and has no fields that change.
 */
public sealed interface Handler {
  String name();

  /**
   * The top-level fields that mark one of its requests. An object that has one is no serializer's
   * envelope, and none of them is a misspelt condition.
   */
  Set<String> requestFields();

  /** The names of its request topics and their groups, as {@code Topics} takes them. */
  default List<String> queues() {
    return this instanceof SometimesSlow slow ? List.of(name(), slow.slowQueue()) : List.of(name());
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
      return name() + "-slow";
    }
  }

  non-sealed interface Stateful extends Handler {
    /**
     * Reads the request, and then opens its key's entries once. A rejection that follows the
     * opening is taken to come from the state, so a retry with the same idempotency key gets it
     * again. Opening rejects a job that has no key.
     */
    Message handle(Value request, Function<Entries.Access, Entries> open);

    /** The heap to reserve in the quota for all that the entries under this header can grow to. */
    default long footprint(byte[] header) {
      return 0;
    }

    /** A key's state, as the JSON object that {@link #restore} takes. */
    Message export(Entries entries);

    /**
     * Checks an exported state like any request, puts it into entries that are empty, and returns
     * the job's result. The event {@code restore} has been published already.
     */
    Message restore(Value state, Entries entries);
  }
}
