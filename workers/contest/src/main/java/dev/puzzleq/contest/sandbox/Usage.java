package dev.puzzleq.contest.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What some processes have used, at one moment.
 *
 * @param bytes resident memory
 * @param busy whether any thread runs, or is ready to
 */
record Usage(Duration cpu, long bytes, boolean busy) {
  /** Linux counts CPU time for user programs in hundredths of a second. */
  private static final Duration TICK = Duration.ofMillis(10);

  private static final Pattern RESIDENT = Pattern.compile("(?m)^VmRSS:\\s*(\\d+) kB");

  static Usage of(List<ProcessHandle> processes) {
    return processes.stream()
        .map(Usage::of)
        .reduce(new Usage(Duration.ZERO, 0, false), Usage::plus);
  }

  private Usage plus(Usage other) {
    return new Usage(cpu.plus(other.cpu), bytes + other.bytes, busy || other.busy);
  }

  /** In proc_pid_stat(5), fields 14 to 17 are the times of a process and of its ended children. */
  private static Usage of(ProcessHandle process) {
    Path proc = Path.of("/proc", String.valueOf(process.pid()));
    try {
      String stat = Files.readString(proc.resolve("stat"), ISO_8859_1);
      String[] fromThird = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      long ticks = Arrays.stream(fromThird, 11, 15).mapToLong(Long::parseLong).sum();
      String threads = statusOfThreads(proc);
      // Threads share their memory, but one that has ended reports none.
      Matcher kilobytes = RESIDENT.matcher(threads);
      long bytes = kilobytes.find() ? Long.parseLong(kilobytes.group(1)) << 10 : 0;
      return new Usage(TICK.multipliedBy(ticks), bytes, threads.contains("\nState:\tR"));
    } catch (IOException endedOrNotLinux) {
      return new Usage(process.info().totalCpuDuration().orElse(Duration.ZERO), 0, false);
    }
  }

  private static String statusOfThreads(Path proc) {
    var status = new StringBuilder();
    for (File thread : requireNonNullElse(proc.resolve("task").toFile().listFiles(), new File[0])) {
      try {
        status.append(Files.readString(thread.toPath().resolve("status"), ISO_8859_1));
      } catch (IOException ended) {
        // The other threads still count.
      }
    }
    return status.toString();
  }
}
