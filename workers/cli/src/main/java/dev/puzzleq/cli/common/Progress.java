package dev.puzzleq.cli.common;

import java.io.IOException;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar on standard error, shown once a run has proved long, if standard error is a terminal. */
public final class Progress implements AutoCloseable {
  private static final Duration LONG_RUN = Duration.ofSeconds(2);

  private final long start = System.nanoTime();
  private final String task;
  private final boolean printsMeanwhile;
  private boolean decided;
  private @Nullable ProgressBar bar;

  /** A command that prints meanwhile gets no bar while its output goes to a terminal too. */
  public Progress(String task, boolean printsMeanwhile) {
    this.task = task;
    this.printsMeanwhile = printsMeanwhile;
  }

  /** The expected total is -1 if it is unknown. */
  public synchronized void update(long done, long expected) {
    if (!decided && System.nanoTime() - start > LONG_RUN.toNanos()) {
      decided = true;
      bar = isWanted() ? newBar(done, expected) : null;
    }
    if (bar != null) {
      bar.maxHint(expected).stepTo(done);
    }
  }

  private ProgressBar newBar(long done, long expected) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(expected)
        .startsFrom(done, Duration.ofNanos(System.nanoTime() - start))
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(200)
        .setConsumer(new DelegatingProgressBarConsumer(line -> System.err.print("\r" + line), 78))
        .build();
  }

  /** Java can tell only whether both input and output are a terminal, so the shell is asked. */
  private boolean isWanted() {
    try {
      return new ProcessBuilder(
                  "sh", "-c", printsMeanwhile ? "test -t 2 && ! test -t 1" : "test -t 2")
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
