package dev.puzzleq.client;

import dev.puzzleq.contracts.Wallgrid;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One named grid. Commands that a thread gives run in that order, with no need to wait for each.
 */
public final class Grid {
  private final PuzzleClient client;
  private final String name;

  Grid(PuzzleClient client, String name) {
    this.client = client;
    this.name = name;
  }

  public String name() {
    return name;
  }

  public CompletableFuture<Wallgrid.Created> create(int n) {
    return client.send(name, new Wallgrid.Create(n, false));
  }

  /** Creates the grid, or starts it over if it exists. */
  public CompletableFuture<Wallgrid.Created> replace(int n) {
    return client.send(name, new Wallgrid.Create(n, true));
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
    return client.send(name, new Wallgrid.Show());
  }

  public CompletableFuture<Wallgrid.Deleted> delete() {
    return client.send(name, new Wallgrid.Delete());
  }

  private CompletableFuture<Integer> rooms(Wallgrid.Counting command) {
    return client.send(name, command).thenApply(Wallgrid.RoomCount::rooms);
  }
}
