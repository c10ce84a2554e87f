package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contest.files.ContestFailure;
import dev.puzzleq.contracts.SaperReferee.Ruling;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The program under test, started anew for each game. Another thread may close it mid-game. */
final class Contestant implements AutoCloseable {
  private static final int STDERR_BYTES = 1_000;
  private static final int STDERR_LINES = 5;

  private final List<String> command;
  private @Nullable Session running;
  private boolean closed;

  Contestant(List<String> command) {
    this.command = command;
  }

  /** The transcript ends with the start of the program's standard error, marked {@code !}. */
  @SuppressWarnings("FutureReturnValueIgnored") // the kill is repeated below
  Match.Result play(Function<List<String>, Ruling> referee, Duration limit) {
    Session session = start();
    Process program = session.leader();
    // A child left in the background would hold the pipe open, and hide the program's exit.
    program.onExit().thenRun(session::kill);
    var stderr = new CompletableFuture<String>();
    new Thread(() -> drain(program.getErrorStream(), stderr), "stderr").start();

    Match.Result result;
    try {
      result = new Match(referee, program.getInputStream(), program.getOutputStream()).play(limit);
    } finally {
      session.kill();
    }
    checkOpen();

    Stream<String> complaints =
        stderr.completeOnTimeout("", 1, TimeUnit.SECONDS).join().lines().limit(STDERR_LINES);
    return new Match.Result(
        result.verdict(),
        Stream.concat(result.transcript().stream(), complaints.map(line -> "! " + line)).toList());
  }

  private synchronized Session start() {
    checkOpen();
    running = new Session(command);
    return running;
  }

  /** After a signal, the current game gets no verdict, no game follows, and nothing is printed. */
  private synchronized void checkOpen() {
    if (closed) {
      throw ContestFailure.failed("", null);
    }
  }

  private static void drain(InputStream stderr, CompletableFuture<String> start) {
    try {
      start.complete(new String(stderr.readNBytes(STDERR_BYTES), UTF_8));
      stderr.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      start.complete("");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (running != null) {
      running.kill();
    }
  }
}
