package dev.puzzleq.benchmarks;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Request;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * A steady stream of valid jobs, which shows what an event does to callers. Jobs go to the keys in
 * turn, on time whether or not earlier ones have been answered, and are timed from when they were
 * due.
 */
record Pulse(PuzzleClient client, List<String> keys, int perSecond, IntFunction<Request<?>> jobs) {
  private static final Duration MARGIN = Duration.ofSeconds(1);

  record Call(String key, double seconds, boolean gotResult) {}

  record Calls(List<Call> all) {
    double longestWait() {
      return longestWait(key -> true);
    }

    /** Fails unless every job got a result, since a quick error is no short wait. */
    double longestWait(Predicate<String> keys) {
      Bench.check(failed() == 0, failed() + " valid jobs got no result");
      return all.stream()
          .filter(call -> keys.test(call.key()))
          .mapToDouble(Call::seconds)
          .max()
          .orElseThrow();
    }

    long failed() {
      return all.stream().filter(call -> !call.gotResult()).count();
    }
  }

  /** Gets the connections made and the first code compiled. */
  Pulse warmUp() {
    around(() -> {});
    return this;
  }

  /** Sends from a second before the event until a second after its last job has been answered. */
  Calls around(Runnable event) {
    var calls = new ConcurrentLinkedQueue<CompletableFuture<Call>>();
    var sending = new AtomicBoolean(true);
    CompletableFuture<Void> sender = CompletableFuture.runAsync(() -> send(calls, sending));
    try {
      Bench.pause(MARGIN);
      event.run();
      // Each key gets a job after the event, however short that was.
      Bench.pause(Duration.ofMillis(1000L * keys.size() / perSecond));
      List.copyOf(calls).forEach(CompletableFuture::join);
      Bench.pause(MARGIN);
    } finally {
      sending.set(false);
    }
    sender.join();
    return new Calls(calls.stream().map(CompletableFuture::join).toList());
  }

  private void send(Queue<CompletableFuture<Call>> calls, AtomicBoolean sending) {
    long start = System.nanoTime();
    for (int job = 0; sending.get(); job++) {
      long due = start + job * 1_000_000_000L / perSecond;
      String key = keys.get(job % keys.size());
      Bench.pauseUntil(due);
      calls.add(
          client
              .send(key, jobs.apply(job))
              .handle(
                  (result, failure) -> new Call(key, Bench.secondsSince(due), failure == null)));
    }
  }
}
