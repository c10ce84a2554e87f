package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Versions;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Printable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One named grid. Commands that a thread gives run in that order, with no need to wait for each.
 */
public final class Grid {
  private final PuzzleClient client;
  private final String name;

  /** The version that changes ask for, or 0. */
  private final long condition;

  private final @Nullable String by;

  Grid(PuzzleClient client, String name, long condition, @Nullable String by) {
    this.client = client;
    this.name = name;
    this.condition = condition;
    this.by = by;
  }

  public String name() {
    return name;
  }

  /**
   * The same grid, with a condition on every change that is given through the returned object. A
   * change that finds another version fails with {@link JobFailedException.VersionConflict}. Reads
   * have no condition.
   *
   * @throws IllegalArgumentException if the version is below 1, which no grid has
   */
  public Grid ifVersion(long version) {
    if (version < 1) {
      throw new IllegalArgumentException("a grid's version is at least 1, not " + version);
    }
    return new Grid(client, name, version, by);
  }

  /** The same grid, with changes whose events credit them to this name, of up to 64 characters. */
  public Grid by(String who) {
    return new Grid(client, name, condition, who);
  }

  /**
   * Gives the listener a snapshot and then every change, with no gap, until the result is closed.
   * After a restore, or if Kafka has deleted events that were not read yet, a new snapshot comes.
   * The listener has a thread of its own. If it throws, or falls 16 MB behind, the following ends.
   *
   * <p>This blocks until a worker has sent the snapshot, and throws what a call would fail with.
   * Like {@code join}, it must not be called from a reply's callback.
   *
   * @throws JobFailedException.NotFound if there is no such grid
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the stage only logs
  public Following follow(Consumer<? super GridEvent> listener) {
    Follower follower =
        new GridListener(listener, PuzzleClient.threadOnDemand("puzzleq-listener")).follower;
    client.follows.add(Wallgrid.PUZZLE, name.getBytes(UTF_8), follower);
    try {
      follower.started.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new KafkaException(e);
    } catch (InterruptedException e) {
      follower.close();
      throw new InterruptException(e);
    }
    follower
        .ended()
        .whenComplete(
            (closed, failure) -> {
              if (failure != null && client.isOpen()) {
                LoggerFactory.getLogger(Grid.class)
                    .warn("no longer following the grid {}", Printable.quote(name), failure);
              }
            });
    return follower;
  }

  /** Completes with the whole reply, which has the grid's version. */
  public <R> CompletableFuture<Reply<R>> send(Wallgrid<R> command) {
    return send(command, CallOptions.NONE);
  }

  /** As {@link #send(Wallgrid)}, with an idempotency key, a deadline or headers. */
  public <R> CompletableFuture<Reply<R>> send(Wallgrid<R> command, CallOptions options) {
    return client.send(
        name,
        condition == 0 && by == null ? command : new Qualified<>(command, condition, by),
        options);
  }

  public CompletableFuture<Wallgrid.Created> create(int n) {
    return result(new Wallgrid.Create(n, false));
  }

  /** Creates the grid, or starts it over if it exists. */
  public CompletableFuture<Wallgrid.Created> replace(int n) {
    return result(new Wallgrid.Create(n, true));
  }

  /** Completes with the number of rooms afterwards. */
  public CompletableFuture<Integer> remove(int x, int y) {
    return rooms(new Wallgrid.Remove(x, y));
  }

  /** Removes all of the cells or none, and completes with the number of rooms afterwards. */
  public CompletableFuture<Integer> remove(List<Wallgrid.Cell> cells) {
    return rooms(new Wallgrid.RemoveAll(cells));
  }

  public CompletableFuture<Integer> count() {
    return rooms(new Wallgrid.Count());
  }

  public CompletableFuture<Wallgrid.Shown> show() {
    return result(new Wallgrid.Show());
  }

  public CompletableFuture<Wallgrid.Deleted> delete() {
    return result(new Wallgrid.Delete());
  }

  private CompletableFuture<Integer> rooms(Wallgrid.Counting command) {
    return result(command).thenApply(Wallgrid.RoomCount::rooms);
  }

  private <R> CompletableFuture<R> result(Wallgrid<R> command) {
    return send(command).thenApply(Reply::value);
  }

  private record Qualified<R>(Request<R> command, long version, @Nullable String by)
      implements Request<R> {
    @Override
    public String puzzle() {
      return command.puzzle();
    }

    @Override
    public void write(JsonOut out) {
      command.write(out);
      if (version != 0) {
        out.put(Versions.IF_VERSION, version);
      }
      if (by != null) {
        out.put("by", by);
      }
    }

    @Override
    public R readResult(Value result) {
      return command.readResult(result);
    }
  }
}
