package dev.puzzleq.client;

import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.wire.JsonIn;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Calls a user's listener on a thread of its own, so that one which blocks holds up no other. */
final class GridListener implements Consumer<List<KeyEvent>> {
  static final long MOST_WAITING_BYTES = 16 << 20;

  final Follower follower = new Follower(0, this);

  private final Consumer<? super GridEvent> listener;
  private final Executor thread;
  private final AtomicLong waitingBytes = new AtomicLong();

  GridListener(Consumer<? super GridEvent> listener, Executor thread) {
    this.listener = listener;
    this.thread = thread;
  }

  @Override
  public void accept(List<KeyEvent> events) {
    for (KeyEvent event : events) {
      if (waitingBytes.addAndGet(event.json().length) > MOST_WAITING_BYTES) {
        throw new IllegalStateException("the listener has fallen 16 MB behind the grid's events");
      }
      thread.execute(() -> tell(event));
    }
  }

  private void tell(KeyEvent event) {
    waitingBytes.addAndGet(-event.json().length);
    try {
      if (!follower.hasEnded()) {
        listener.accept(read(JsonIn.readAsWritten(event.json()).root(), event.version()));
      }
    } catch (RuntimeException | Error failure) {
      follower.fail(failure);
    }
  }

  private static GridEvent read(Value json, long version) {
    String by = Wallgrid.readBy(json);
    return switch (json.get("op").asWord()) {
      case "snapshot" -> {
        Wallgrid.Shown grid = new Wallgrid.Show().readResult(json);
        yield new GridEvent.Snapshot(version, grid.n(), grid.rooms(), grid.rows());
      }
      case "create" -> new GridEvent.Created(version, json.get("n").asInt(), by);
      case "remove" ->
          new GridEvent.Removed(
              version,
              json.get("cells").asList(Wallgrid.Cell::read),
              json.get("rooms").asInt(),
              by);
      case "delete" -> new GridEvent.Deleted(version, by);
      default -> throw json.get("op").expected("an event that this client knows");
    };
  }
}
