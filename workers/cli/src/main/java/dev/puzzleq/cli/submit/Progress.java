package dev.puzzleq.cli.submit;

import java.io.IOException;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar on standard error, once a run has proved long, unless the replies show on the terminal. */
final class Progress implements AutoCloseable {
  private static final Duration LONG_RUN = Duration.ofSeconds(2);

  private final long start = System.nanoTime();
  private volatile long expected = -1;
  private long read;
  private long answered;
  private boolean decided;
  private @Nullable ProgressBar bar;

  /** Another job has been read, and with it this share of the input, or 0 if that is unknown. */
  void read(double share) {
    read++;
    expected = share > 0 ? Math.round(read / share) : -1;
  }

  void answered() {
    answered++;
    if (!decided && System.nanoTime() - start > LONG_RUN.toNanos()) {
      decided = true;
      bar = isWanted() ? newBar() : null;
    }
    if (bar != null) {
      bar.maxHint(expected).stepTo(answered);
    }
  }

  private ProgressBar newBar() {
    return new ProgressBarBuilder()
        .setTaskName("jobs")
        .setInitialMax(expected)
        .startsFrom(answered, Duration.ofNanos(System.nanoTime() - start))
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(200)
        .setConsumer(new DelegatingProgressBarConsumer(line -> System.err.print("\r" + line), 78))
        .build();
  }

  /** Java can tell only whether both input and output are a terminal, so the shell is asked. */
  private static boolean isWanted() {
    try {
      return new ProcessBuilder("sh", "-c", "test -t 2 && ! test -t 1")
              .inheritIO()
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException noShell) {
      return false;
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      System.err.println();
    }
  }
}
