package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.SaperReferee.Ruling;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.solvers.saper.Referee;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One game between a referee and a program's standard streams. */
final class Match {
  private static final int SHOWN_CHARACTERS = 80;

  /** In the transcript, {@code >} starts the program's lines and {@code <} the referee's. */
  record Result(Verdict verdict, List<String> transcript) {}

  private final Function<List<String>, Ruling> referee;
  private final InputStream moves;
  private final OutputStream answers;
  private final List<String> lines = new ArrayList<>();
  private final List<String> transcript = new ArrayList<>();

  /** The referee is given all of the program's lines so far, after each of them. */
  Match(Function<List<String>, Ruling> referee, InputStream moves, OutputStream answers) {
    this.referee = referee;
    this.moves = moves;
    this.answers = answers;
  }

  Result play(Duration limit) {
    Verdict verdict = exchange(limit.toNanos());
    return new Result(verdict, List.copyOf(transcript));
  }

  /**
   * The clock runs only during the program's turns, so a slow referee costs the program nothing.
   */
  private Verdict exchange(long nanosLeft) {
    int answered = 0;
    while (true) {
      long start = System.nanoTime();
      String line = nextMoveWithin(nanosLeft);
      nanosLeft -= System.nanoTime() - start;
      if (line == null) {
        return Verdict.TIME_LIMIT;
      }
      if (line.isEmpty()) {
        return Verdict.EARLY_EXIT;
      }
      lines.add(line);
      transcript.add("> " + Printable.cut(line, SHOWN_CHARACTERS));
      Ruling ruling = referee.apply(List.copyOf(lines));
      if (ruling.answers().size() > answered) {
        send(ruling.answers().get(answered++));
      }
      if (ruling.isOver()) {
        return Verdict.of(ruling.verdict());
      }
    }
  }

  /**
   * Null if the time runs out. A read from a pipe cannot time out, so it gets a thread, which ends
   * at the latest when the program is killed.
   */
  private @Nullable String nextMoveWithin(long nanos) {
    return CompletableFuture.supplyAsync(this::nextMove, read -> new Thread(read, "move").start())
        .completeOnTimeout(null, nanos, TimeUnit.NANOSECONDS)
        .join();
  }

  /** The next line that is not blank, or an empty string when the program's output ends. */
  private String nextMove() {
    String line = nextLine();
    while (!line.isEmpty() && Referee.skips(line)) {
      line = nextLine();
    }
    return line;
  }

  /** The next line with anything on it, cut just past the limit. Empty when the output ends. */
  private String nextLine() {
    var line = new ByteArrayOutputStream();
    try {
      for (int b = moves.read(); b >= 0; b = moves.read()) {
        boolean endsLine = b == '\n' || b == '\r';
        if (!endsLine) {
          line.write(b);
        }
        if (line.size() > (endsLine ? 0 : Referee.MAX_LINE_BYTES)) {
          break;
        }
      }
    } catch (IOException e) {
      // The pipe was closed because the program ended.
    }
    return line.toString(UTF_8);
  }

  private void send(int answer) {
    transcript.add("< " + answer);
    try {
      answers.write((answer + "\n").getBytes(UTF_8));
      answers.flush();
    } catch (IOException e) {
      // The program no longer reads, but what it has already written still counts.
    }
  }
}
