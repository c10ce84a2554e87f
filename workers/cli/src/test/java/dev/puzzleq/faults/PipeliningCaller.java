package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.NotSentException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Gives one grid several commands at a time through the Java client, with no idempotency keys. A
 * command that timed out must still run in its place, and is not given again unless the client says
 * that it was not sent. Every reply must equal that of a model in which all ran once, in order.
 */
final class PipeliningCaller extends Caller {
  private static final int AT_A_TIME = 8;

  private final PuzzleClient client;

  PipeliningCaller(String grid, PuzzleClient client) {
    super(grid);
    this.client = client;
  }

  @Override
  void work() {
    while (!finishing) {
      run(Stream.generate(model::next).limit(AT_A_TIME).toList());
      LockSupport.parkNanos(100_000_000); // leaves the processor to the workers
    }
    int before = calls.get();
    while (calls.get() == before && !closed) {
      run(List.of(model.show()));
    }
  }

  private void run(List<GridModel.Step> steps) {
    while (!steps.isEmpty() && !closed) {
      steps = unsentOf(steps);
    }
  }

  private List<GridModel.Step> unsentOf(List<GridModel.Step> steps) {
    var replies = steps.stream().map(this::send).toList();
    var unsent = new ArrayList<GridModel.Step>();
    for (int i = 0; i < steps.size(); i++) {
      GridModel.Step step = steps.get(i);
      Throwable failure = replies.get(i).handle((reply, thrown) -> thrown).join();
      if (failure instanceof NotSentException) {
        unsent.add(step);
        continue;
      }
      assertThat(unsent).as("not sent, and overtaken on %s by %s", grid, step).isEmpty();
      if (failure instanceof NoReplyException) {
        timeouts.incrementAndGet();
      } else {
        check(step, replies.get(i).join());
        calls.incrementAndGet();
      }
    }
    return unsent;
  }

  private CompletableFuture<Reply<byte[]>> send(GridModel.Step step) {
    return client.sendJson(
        "wallgrid", grid.getBytes(UTF_8), json(step).getBytes(UTF_8), CallOptions.NONE);
  }
}
