package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Works on one grid, one command at a time, and sends each command again until it has a reply.
 * Every reply must equal that of a model in which each change ran once. Now and then it also
 * repeats an old change, as a copy that was held up would, and must get that change's first reply.
 */
final class RetryingCaller extends Caller {
  /** A way to the workers. */
  interface Route {
    /** One attempt. Empty if the caller cannot tell whether the job ran. */
    Optional<Reply<byte[]>> call(String grid, String idempotencyKey, String json);
  }

  private record Call(String idempotencyKey, GridModel.Step step) {}

  private static final int CHANGES_REMEMBERED = 30;

  /** Changes that had run although the caller saw no reply. */
  final AtomicInteger savedByReceipt = new AtomicInteger();

  private final Route route;
  private final Random random;
  private final List<Call> changes = new ArrayList<>();

  RetryingCaller(String grid, Route route) {
    super(grid);
    this.route = route;
    random = new Random(grid.hashCode());
  }

  @Override
  void work() {
    while (!finishing) {
      if (!changes.isEmpty() && random.nextInt(3) == 0) {
        Call old = changes.get(random.nextInt(changes.size()));
        assertThat(isReplayed(old)).as("%s replays %s", grid, old).isTrue();
      }
      run(model.next());
      LockSupport.parkNanos(50_000_000); // leaves the processor to the workers
    }
    run(model.show());
  }

  private void run(GridModel.Step step) {
    var call = new Call("call-" + calls.get(), step);
    if (isReplayed(call)) {
      assertThat(step.leavesReceipt()).as("%s has a receipt for %s", grid, call).isTrue();
      savedByReceipt.incrementAndGet();
    }
    if (step.leavesReceipt()) {
      changes.add(call);
      changes.subList(0, Math.max(0, changes.size() - CHANGES_REMEMBERED)).clear();
    }
    calls.incrementAndGet();
  }

  /** Calls until there is a reply, and checks it against the model. */
  private boolean isReplayed(Call call) {
    String json = json(call.step());
    while (!closed) {
      Optional<Reply<byte[]>> reply = route.call(grid, call.idempotencyKey(), json);
      if (reply.isPresent()) {
        check(call.step(), reply.get());
        return reply.get().replayed();
      }
      timeouts.incrementAndGet();
      LockSupport.parkNanos(100_000_000);
    }
    throw new IllegalStateException("closed");
  }
}
