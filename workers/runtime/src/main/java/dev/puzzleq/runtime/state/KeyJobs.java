package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.runtime.job.Entries.Access;
import dev.puzzleq.runtime.job.Event;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.Job;
import java.time.InstantSource;
import java.util.function.Function;

/**
 * The two jobs that the engine answers for any keyed puzzle: restoring a key from an export, and
 * deleting it. Each is one job, so it takes effect whole or not at all.
 */
public record KeyJobs(Handler.Stateful handler, Store store, InstantSource calendar) {
  public static final String RESTORE = "puzzleq.restore";
  public static final String DELETE = "puzzleq.delete";

  /** Leaves room below 2^53, above which JavaScript cannot tell versions apart. */
  private static final long HIGHEST_VERSION = 8_000_000_000_000_000L;

  private record Happened(String op, int mostBytes) implements Event {
    @Override
    public void write(JsonOut out) {}
  }

  /** Passes any other job on to the handler. */
  Message handle(Job job, Value request, Function<Access, Staged> open) {
    return switch (request.get("op").asWord()) {
      case RESTORE ->
          job.record.key() == null && !request.has("state")
              ? lift(job, request)
              : restore(request, open);
      case DELETE -> delete(open.apply(Access.REPLACE));
      default -> handler.handle(request, open::apply);
    };
  }

  private Message restore(Value request, Function<Access, Staged> open) {
    long least = request.has("version") ? above(request.get("version")) : 0;
    Staged entries = open.apply(Access.REPLACE);
    entries.skipToVersion(least);
    entries.clear();
    entries.publish(new Happened("restore", 0));
    return handler.restore(request.get("state"), entries);
  }

  /** An export lacks the keys that were deleted, and their old versions must not come again. */
  private Message lift(Job job, Value request) {
    store.raiseVersionFloor(above(request.get("version")));
    return out -> out.put("lifted", job.record.partition());
  }

  /** The original may have gone on after its export, but at less than a version a microsecond. */
  private long above(Value exported) {
    long version = exported.asLong();
    if (version < 1 || version > HIGHEST_VERSION) {
      throw exported.expected("left out, or an export's version, from 1 to " + HIGHEST_VERSION);
    }
    return Math.max(version + 1, calendar.millis() * 1000);
  }

  private static Message delete(Staged entries) {
    entries.checkExists();
    entries.clear();
    entries.publish(new Happened("delete", 0));
    return out -> out.put("deleted", true);
  }
}
