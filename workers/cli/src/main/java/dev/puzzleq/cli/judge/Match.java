package dev.puzzleq.cli.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.solvers.saper.Cell;
import dev.puzzleq.solvers.saper.Move;
import dev.puzzleq.solvers.saper.Referee;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** One game between the referee and a program's standard streams. */
final class Match {
  private static final int MAX_LINE_BYTES = 1_000;
  private static final int SHOWN_CHARACTERS = 80;

  /** In the transcript, {@code >} starts the program's lines and {@code <} the referee's. */
  record Result(Verdict verdict, List<String> transcript) {}

  private final Referee referee;
  private final InputStream moves;
  private final OutputStream answers;
  private final List<String> transcript = new CopyOnWriteArrayList<>();

  Match(Cell bomb, InputStream moves, OutputStream answers) {
    this.referee = new Referee(bomb);
    this.moves = moves;
    this.answers = answers;
  }

  /** A read from a pipe cannot time out, so the game has a thread, which ends with the program. */
  Result play(Duration limit) {
    Verdict verdict =
        CompletableFuture.supplyAsync(this::exchange, game -> new Thread(game, "referee").start())
            .completeOnTimeout(Verdict.TIME_LIMIT, limit.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    return new Result(verdict, List.copyOf(transcript));
  }

  private Verdict exchange() {
    for (byte[] bytes = nextLine(); bytes.length > 0; bytes = nextLine()) {
      String line = new String(bytes, UTF_8);
      boolean tooLong = bytes.length > MAX_LINE_BYTES;
      if (line.isBlank() && !tooLong) {
        continue;
      }
      transcript.add("> " + Printable.cut(line, SHOWN_CHARACTERS));
      Optional<Move> parsed = tooLong ? Optional.empty() : Move.parse(line);
      if (parsed.isEmpty()) {
        return Verdict.BAD_LINE;
      }
      Move move = parsed.get();
      if (move.mark()) {
        return referee.mark(move.row(), move.column()) ? Verdict.ACCEPTED : Verdict.WRONG_MARK;
      }
      int answer = referee.reveal(move.row(), move.column());
      send(answer);
      if (answer < 0) {
        return Verdict.ILLEGAL_REVEAL;
      }
    }
    return Verdict.EARLY_EXIT;
  }

  /** The next line with anything on it, cut just past the limit. Empty when the output ends. */
  private byte[] nextLine() {
    var line = new ByteArrayOutputStream();
    try {
      for (int b = moves.read(); b >= 0; b = moves.read()) {
        boolean endsLine = b == '\n' || b == '\r';
        if (!endsLine) {
          line.write(b);
        }
        if (line.size() > (endsLine ? 0 : MAX_LINE_BYTES)) {
          break;
        }
      }
    } catch (IOException e) {
      // The pipe was closed because the program ended.
    }
    return line.toByteArray();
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
