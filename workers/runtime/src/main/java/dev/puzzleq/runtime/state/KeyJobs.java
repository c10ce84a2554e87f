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

  /** 126 years. Versions then stay below 2^53, as JavaScript needs, until the year 2128. */
  private static final long MOST_MICROS_AHEAD = 4_000_000_000_000_000L;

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
    job.checkMayChange();
    store.raiseVersionFloor(above(request.get("version")));
    return out -> out.put("lifted", job.record.partition());
  }

  /**
   * Versions rise by less than one a microsecond. So the clock is past any that the original
   * reached after its export, and a limit that moves with it is past any that it has let in.
   */
  private long above(Value exported) {
    long version = exported.asLong();
    long micros = calendar.millis() * 1000;
    long highest = micros + MOST_MICROS_AHEAD;
    if (version < 1 || version > highest) {
      throw exported.expected("left out, or from 1 to " + highest + " by this worker's clock");
    }
    return Math.max(version + 1, micros);
  }

  private static Message delete(Staged entries) {
    entries.checkExists();
    entries.clear();
    entries.publish(new Happened("delete", 0));
    return out -> out.put("deleted", true);
  }
}
