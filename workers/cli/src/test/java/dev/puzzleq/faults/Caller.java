package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Reply;
import dev.puzzleq.testing.Json;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A thread that works on one grid, and holds every reply against a model. */
abstract class Caller implements AutoCloseable {
  /** Those that got a reply. */
  final AtomicInteger calls = new AtomicInteger();

  final AtomicInteger timeouts = new AtomicInteger();
  final String grid;
  final GridModel model;
  volatile boolean finishing;
  volatile boolean closed;
  private CompletableFuture<Void> work;

  Caller(String grid) {
    this.grid = grid;
    model = GridModel.shortLived(grid.hashCode());
  }

  /** Gives commands until it is asked to finish, and then compares the whole grid. */
  abstract void work();

  void start() {
    work = CompletableFuture.runAsync(this::work, task -> new Thread(task, grid).start());
  }

  static String json(GridModel.Step step) {
    return Json.quoted("{" + step.command() + "}");
  }

  void check(GridModel.Step step, Reply<byte[]> reply) {
    assertThat(Ledger.outcomeOf(Json.parse(reply.value())))
        .as("the reply to %s on %s", step, grid)
        .isEqualTo(Json.quoted(step.outcome()));
  }

  /** Asks the caller to compare the whole grid with the model, and stop. */
  void finish() {
    finishing = true;
  }

  /** Throws if a reply was wrong. */
  boolean hasFinished() {
    if (work.isDone()) {
      work.join();
    }
    return work.isDone() && !work.isCompletedExceptionally();
  }

  @Override
  public void close() {
    closed = true;
    work.exceptionally(reportedElsewhere -> null).join(); // before the route's clients close
  }
}
