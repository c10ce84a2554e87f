package dev.puzzleq.client;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Versions;
import dev.puzzleq.contracts.Wallgrid;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One named grid. Commands that a thread gives run in that order, with no need to wait for each.
 */
public final class Grid {
  private final PuzzleClient client;
  private final String name;

  /** The version that changes ask for, or 0. */
  private final long condition;

  Grid(PuzzleClient client, String name, long condition) {
    this.client = client;
    this.name = name;
    this.condition = condition;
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
    return new Grid(client, name, version);
  }

  /** Completes with the whole reply, which has the grid's version. */
  public <R> CompletableFuture<Reply<R>> send(Wallgrid<R> command) {
    return send(command, CallOptions.NONE);
  }

  /** As {@link #send(Wallgrid)}, with an idempotency key, a deadline or headers. */
  public <R> CompletableFuture<Reply<R>> send(Wallgrid<R> command, CallOptions options) {
    return client.send(
        name, condition == 0 ? command : new Conditional<>(command, condition), options);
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

  private record Conditional<R>(Request<R> command, long version) implements Request<R> {
    @Override
    public String puzzle() {
      return command.puzzle();
    }

    @Override
    public void write(JsonOut out) {
      command.write(out);
      out.put(Versions.IF_VERSION, version);
    }

    @Override
    public R readResult(Value result) {
      return command.readResult(result);
    }
  }
}
