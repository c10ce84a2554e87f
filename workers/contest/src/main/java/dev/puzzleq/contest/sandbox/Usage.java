package dev.puzzleq.contest.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The CPU time and the resident memory of some processes, at one moment. */
record Usage(Duration cpu, long bytes) {
  /** Linux counts CPU time for user programs in hundredths of a second. */
  private static final Duration TICK = Duration.ofMillis(10);

  private static final Pattern RESIDENT = Pattern.compile("(?m)^VmRSS:\\s*(\\d+) kB");

  static Usage of(List<ProcessHandle> processes) {
    return processes.stream()
        .map(Usage::of)
        .reduce(
            new Usage(Duration.ZERO, 0), (a, b) -> new Usage(a.cpu.plus(b.cpu), a.bytes + b.bytes));
  }

  /** In proc_pid_stat(5), fields 14 to 17 are the times of a process and of its ended children. */
  private static Usage of(ProcessHandle process) {
    Path proc = Path.of("/proc", String.valueOf(process.pid()));
    try {
      String stat = Files.readString(proc.resolve("stat"), ISO_8859_1);
      String[] fromThird = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      long ticks = Arrays.stream(fromThird, 11, 15).mapToLong(Long::parseLong).sum();
      return new Usage(TICK.multipliedBy(ticks), resident(proc));
    } catch (IOException endedOrNotLinux) {
      return new Usage(process.info().totalCpuDuration().orElse(Duration.ZERO), 0);
    }
  }

  /** Threads share their memory, but the first may have ended, and then it reports none. */
  private static long resident(Path proc) throws IOException {
    for (String thread : requireNonNullElse(proc.resolve("task").toFile().list(), new String[0])) {
      Path status = proc.resolve("task").resolve(thread).resolve("status");
      Matcher kilobytes = RESIDENT.matcher(Files.readString(status, ISO_8859_1));
      if (kilobytes.find()) {
        return Long.parseLong(kilobytes.group(1)) << 10;
      }
    }
    return 0;
  }
}
