package dev.puzzleq.handlers.typed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.internal.BoundPuzzle;
import dev.puzzleq.api.internal.Codec;
import dev.puzzleq.api.internal.JobState;
import dev.puzzleq.api.internal.PuzzleFault;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Event;
import dev.puzzleq.runtime.job.Handler;
import java.util.List;
import java.util.function.Function;

/** A user's keyed puzzle. A key's state is its record's JSON, in one entry. */
final class KeyedHandler extends TypedHandler implements Handler.Stateful {
  private static final int ENTRY = 0;
  private static final byte[] RESTORED = "{\"restored\":true}".getBytes(UTF_8);

  @SuppressWarnings("ArrayRecordComponent") // events are never compared
  private record Change(String op, byte[] fields) implements Event {
    @Override
    public int mostBytes() {
      return fields.length;
    }

    @Override
    public void write(JsonOut out) {
      out.putFieldsOf(fields);
    }
  }

  private final List<Codec> stateCodecs;

  KeyedHandler(BoundPuzzle puzzle) {
    super(puzzle);
    try {
      stateCodecs = StateClasses.of(puzzle.puzzleClass()).stream().map(Codec::forState).toList();
    } catch (PuzzleFault fault) {
      throw new PuzzleFault(puzzle.puzzleClass().getName() + ": " + fault.getMessage(), fault);
    }
  }

  @Override
  public Message handle(Value request, Function<Entries.Access, Entries> open) {
    return answer(
        () ->
            run(
                puzzle.readRequest(request::writeTo, request::asJson),
                open.apply(Entries.Access.UNKNOWN)));
  }

  private byte[] run(Object request, Entries entries) {
    var state = new JobState(entries.key(), entries.get(ENTRY), entries.memo());
    byte[] result = puzzle.handle(request, state);
    if (state.isChanged()) {
      byte[] json = state.json();
      if (json == null) {
        entries.clear();
      } else {
        entries.put(ENTRY, json);
      }
      Object flat = state.flatRecord();
      if (flat != null) {
        entries.memo(flat);
      }
      entries.publish(new Change(json == null ? "delete" : "update", state.event(result)));
    }
    return result;
  }

  @Override
  public long footprint(byte[] header) {
    return (long) header.length + JobState.FLAT_BYTES;
  }

  /** It needs no class, so it also saves state that the present class cannot read. */
  @Override
  public Message export(Entries entries) {
    byte[] json = requireNonNull(entries.get(ENTRY));
    return out -> out.putFieldsOf(json);
  }

  @Override
  public Message restore(Value state, Entries entries) {
    byte[] json = state.asJson();
    return answer(
        () -> {
          JobState.checkSize(json);
          checkReadable(json);
          entries.put(ENTRY, json);
          return RESTORED;
        });
  }

  private void checkReadable(byte[] json) {
    String fault = null;
    for (Codec codec : stateCodecs) {
      try {
        var unused = codec.read(json);
        return;
      } catch (Rejection misfit) {
        fault = "does not fit " + codec + ": " + misfit.getMessage();
      }
    }
    if (fault != null) {
      throw Rejection.invalid("state", fault);
    }
  }
}
