package dev.puzzleq.client;

import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.internal.Codec;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Versions;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A puzzle of your own, called with its own records. It is immutable and thread-safe, and its
 * futures fail as those of {@link PuzzleClient} do.
 *
 * @param <Q> the request's record
 * @param <R> the result's record
 */
public final class RemotePuzzle<Q, R> {
  private final PuzzleClient client;
  private final Binding<R> binding;

  /** The version that jobs ask for, or 0. */
  private final long condition;

  private RemotePuzzle(PuzzleClient client, Binding<R> binding, long condition) {
    this.client = client;
    this.binding = binding;
    this.condition = condition;
  }

  static <Q, R> RemotePuzzle<Q, R> of(
      PuzzleClient client, String name, Class<Q> request, Class<R> result) {
    return new RemotePuzzle<>(
        client, new Binding<>(name, Codec.forCaller(request), Codec.forCaller(result), result), 0);
  }

  /**
   * The same puzzle, with a condition on every job that is sent through the returned object. A job
   * whose key has another version fails with {@link JobFailedException.VersionConflict}.
   *
   * @throws IllegalArgumentException if the version is below 1, which no key has
   */
  public RemotePuzzle<Q, R> ifVersion(long version) {
    if (version < 1) {
      throw new IllegalArgumentException("a key's version is at least 1, not " + version);
    }
    return new RemotePuzzle<>(client, binding, version);
  }

  /** Sends a job with no key, as a stateless puzzle takes it. */
  public CompletableFuture<R> send(Q request) {
    return send(null, request);
  }

  /** Jobs that one thread sends with one key run in that order. */
  public CompletableFuture<R> send(@Nullable String key, Q request) {
    return send(key, request, CallOptions.NONE).thenApply(Reply::value);
  }

  /** Completes with the whole reply, which has the key's version. */
  public CompletableFuture<Reply<R>> send(@Nullable String key, Q request, CallOptions options) {
    return client.send(key, new Job(request), options);
  }

  private record Binding<R>(String name, Codec requests, Codec results, Class<R> resultType) {}

  private final class Job implements Request<R> {
    private final byte[] json;

    Job(Object request) {
      json = binding.requests().write(request);
    }

    @Override
    public String puzzle() {
      return binding.name();
    }

    @Override
    public void write(JsonOut out) {
      if (condition != 0) {
        out.put(Versions.IF_VERSION, condition);
      }
      out.putFieldsOf(json);
    }

    @Override
    public R readResult(Value result) {
      try {
        return binding.resultType().cast(binding.results().read(result.asJson()));
      } catch (Rejection misfit) {
        throw new IllegalStateException(
            "the job ran, but its result does not fit %s: %s"
                .formatted(binding.results(), misfit.getMessage()));
      }
    }
  }
}
