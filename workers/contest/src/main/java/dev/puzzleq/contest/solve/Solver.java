package dev.puzzleq.contest.solve;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.solvers.Text;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where the work is done: in this process, or by the workers. A fault of the input or a refused job
 * is an {@link Exit}; a timeout or a Kafka error is thrown as the client reports it.
 */
public final class Solver implements AutoCloseable {
  private final @Nullable PuzzleClient client;
  private volatile @Nullable Pipeline current;

  private Solver(@Nullable PuzzleClient client) {
    this.client = client;
  }

  public static Solver local() {
    return new Solver(null);
  }

  /** The caller closes the client, after this solver. */
  public static Solver remote(PuzzleClient client) {
    return new Solver(client);
  }

  public void solve(Contest contest, Input input, Answers out) {
    Consumer<Consumer<Text>> source = contest.isLive() ? input::readLive : input::read;
    if (client == null) {
      source.accept(in -> contest.solve(in, out));
      return;
    }
    try (var workers = new Pipeline(client, input.name())) {
      current = workers;
      source.accept(in -> contest.solveRemotely(in, out, workers));
    }
  }

  /**
   * Gets one job's result from the workers, or else from the handler that they would use.
   *
   * @param source the file or program that the job was made from, to name if it is refused
   */
  public <R, J extends Request<R>> R ask(String source, J job, Function<J, R> handler) {
    return client == null ? handler.apply(job) : new Pipeline(client, source).ask(job);
  }

  /** Removes what an unfinished text has left on the workers. Any thread may call it. */
  @Override
  public void close() {
    Pipeline workers = current;
    if (workers != null) {
      workers.close();
    }
  }
}
