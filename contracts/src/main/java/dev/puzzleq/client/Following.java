package dev.puzzleq.client;

import java.util.concurrent.CompletableFuture;

/** One listener's hold on the events of a key. They come until it is closed. */
public interface Following extends AutoCloseable {
  /** Completes once no later change can be missed, and fails if the following ends before that. */
  CompletableFuture<Void> started();

  /** Completes when this is closed, and fails with the reason if the events stop for any other. */
  CompletableFuture<Void> ended();

  @Override
  void close();
}
