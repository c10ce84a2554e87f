package dev.puzzleq.client;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A listener, and how far it has got. Its {@link Feed} guards the fields that change. */
final class Follower implements Following {
  enum Stage {
    WANTS_SNAPSHOT,
    /** Of the request that is under way. */
    AWAITS_SNAPSHOT,
    IN_STEP
  }

  final Consumer<List<KeyEvent>> listener;
  final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  Stage stage = Stage.WANTS_SNAPSHOT;

  /** Of the listener's copy, or 0 if it has none. */
  long version;

  Follower(long version, Consumer<List<KeyEvent>> listener) {
    this.version = version;
    this.listener = listener;
  }

  @Override
  public CompletableFuture<Void> started() {
    return started.copy();
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended.copy();
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  void fail(Throwable cause) {
    started.completeExceptionally(cause);
    ended.completeExceptionally(cause);
  }

  @Override
  public void close() {
    started.completeExceptionally(new CancellationException("it was closed before it started"));
    ended.complete(null);
  }
}
