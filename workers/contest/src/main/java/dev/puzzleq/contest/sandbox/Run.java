package dev.puzzleq.contest.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.internal.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a program. The caller's thread watches its limits while another talks to it, because a
 * read from a pipe cannot time out.
 */
public final class Run implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  /**
   * While a program is ready to run, its clock is this much slower: a busy machine is not its
   * fault.
   */
  private static final int BUSY_DISCOUNT = 10;

  private static final int STDERR_BYTES = 16_000;
  private static final int SHOWN_LINES = 6;
  private static final int SHOWN_CHARACTERS = 200;

  /** What Python, Java, C++ and C say when they are refused memory. */
  private static final Pattern NO_MEMORY =
      Pattern.compile(
          "MemoryError(?!: unable to create)|std::bad_alloc|out of memory|Cannot allocate memory");

  private final Process process;
  private final Allowance limits;
  private final long outputBytes;
  private final Consumer<Run> onClose;
  private final BoundedInputStream output;
  private final CompletableFuture<Void> stderrRead;
  private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
  private volatile Allowance.@Nullable Kind exceeded;
  private volatile boolean clockStopped;

  Run(Process process, Allowance limits, long outputBytes, Consumer<Run> onClose)
      throws IOException {
    this.process = process;
    this.limits = limits;
    this.outputBytes = outputBytes;
    this.onClose = onClose;
    output =
        BoundedInputStream.builder()
            .setInputStream(process.getInputStream())
            .setMaxCount(outputBytes + 1)
            .setPropagateClose(false)
            .get();
    stderrRead = inThread(this::readStderr);
  }

  /** The program's standard output, which ends just past its limit. */
  public InputStream output() {
    return output;
  }

  public OutputStream input() {
    return process.getOutputStream();
  }

  /** Sends the input through a pipe. Given a file, the program could reopen it to write. */
  @SuppressWarnings("FutureReturnValueIgnored") // it ends at the latest when the program does
  public void feed(IOConsumer<OutputStream> writer) {
    inThread(
        () -> {
          try (OutputStream input = input()) {
            writer.accept(input);
          } catch (IOException e) {
            // The program need not read all of its input.
          }
        });
  }

  public void closeInput() {
    IOUtils.closeQuietly(input());
  }

  /** Does the judge's own work, for which the program is not charged. */
  public <T> T offTheClock(Supplier<T> work) {
    clockStopped = true;
    try {
      return work.get();
    } finally {
      clockStopped = false;
    }
  }

  /**
   * Runs {@code talk} and discards the output that it leaves. Returns when the program has ended,
   * or has passed a limit; it then runs on until it is killed or closed.
   */
  public void watch(Runnable talk) {
    CompletableFuture<Void> talking =
        inThread(
            () -> {
              talk.run();
              discard(output);
              if (output.getCount() > outputBytes) {
                exceed(Allowance.Kind.OUTPUT);
              }
            });
    CompletableFuture<Void> ended = CompletableFuture.allOf(talking, process.onExit());
    long nanosLeft = limits.clock().toNanos();
    while (exceeded == null && !ended.isDone() && !talking.isCompletedExceptionally()) {
      long start = System.nanoTime();
      await(ended, POLL_MILLIS);
      Usage usage = Usage.of(processes());
      nanosLeft -=
          clockStopped ? 0 : (System.nanoTime() - start) / (usage.busy() ? BUSY_DISCOUNT : 1);
      if (usage.bytes() > limits.bytes()) {
        exceed(Allowance.Kind.MEMORY);
      } else if (usage.cpu().compareTo(limits.cpu()) > 0) {
        exceed(Allowance.Kind.CPU);
      } else if (nanosLeft < 0 && !ended.isDone()) {
        exceed(Allowance.Kind.CLOCK);
      }
    }
    if (talking.isCompletedExceptionally()) {
      talking.join();
    }
    if (exceeded == null && status() != 0 && NO_MEMORY.matcher(stderr()).find()) {
      exceed(Allowance.Kind.MEMORY);
    }
  }

  private synchronized void exceed(Allowance.Kind limit) {
    exceeded = requireNonNullElse(exceeded, limit);
  }

  /** The first limit that the program passed, if any. */
  public Allowance.@Nullable Kind exceeded() {
    return exceeded;
  }

  /** Whether the program ends, or writes something, as soon as its input is closed. */
  public boolean wasWaitingForInput() {
    long written = output.getCount();
    closeInput();
    await(process.onExit(), 1_000);
    return !process.isAlive() || output.getCount() > written;
  }

  /** Kills the program if it still runs, and gives its exit status. */
  public int status() {
    kill();
    return process.onExit().join().exitValue();
  }

  /** Kills the program if it still runs, and gives a few lines of its standard error. */
  public List<String> complaints() {
    kill();
    List<String> lines =
        new ArrayList<>(
            stderr()
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("Picked up JAVA_TOOL_OPTIONS"))
                .map(line -> Printable.cut(line.replace('\t', ' '), SHOWN_CHARACTERS))
                .toList());
    // Compilers and Java name the cause first, and Python last.
    if (lines.size() > SHOWN_LINES) {
      lines.subList(SHOWN_LINES / 2, lines.size() - 2).clear();
      lines.add(SHOWN_LINES / 2, "...");
    }
    return lines;
  }

  /** Parents go first, so that none reports its child's death. */
  public void kill() {
    processes().forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    status();
    onClose.accept(this);
  }

  private List<ProcessHandle> processes() {
    return process.isAlive()
        ? Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList()
        : List.of();
  }

  private String stderr() {
    await(stderrRead, 2_000);
    return stderr.toString(UTF_8);
  }

  private void readStderr() {
    try {
      IOUtils.copyLarge(process.getErrorStream(), stderr, 0, STDERR_BYTES);
    } catch (IOException e) {
      // The pipe was closed because the program ended.
    }
    discard(process.getErrorStream());
  }

  private static void discard(InputStream stream) {
    try {
      stream.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // The pipe was closed because the program ended.
    }
  }

  private static void await(CompletableFuture<?> event, long millis) {
    event
        .handle((result, failure) -> true)
        .completeOnTimeout(false, millis, TimeUnit.MILLISECONDS)
        .join();
  }

  private static CompletableFuture<Void> inThread(Runnable work) {
    return CompletableFuture.runAsync(
        work,
        task -> {
          var thread = new Thread(task, "pipe");
          thread.setDaemon(true);
          thread.start();
        });
  }
}
