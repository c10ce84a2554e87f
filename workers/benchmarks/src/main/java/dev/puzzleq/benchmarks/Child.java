package dev.puzzleq.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A JVM that a benchmark started. All that it prints goes to one file. */
final class Child implements AutoCloseable {
  private final Process process;
  private final Path log;

  private Child(List<String> command, String javaOptions) {
    try {
      log = Files.createTempFile(Files.createDirectories(Bench.OUTPUT.resolve("logs")), "", ".log");
      var builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().put("JAVA_OPTS", javaOptions);
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Child java(String heap, Class<?> main, String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new Child(
        Stream.concat(
                Stream.of(java, heap, "-cp", System.getProperty("java.class.path"), main.getName()),
                Stream.of(arguments))
            .toList(),
        "");
  }

  /** The worker as shipped. {@code -Dworker.options} adds JVM options, say for a profiler. */
  static Child puzzleq(String... arguments) {
    return new Child(
        Stream.concat(Stream.of("./puzzleq"), Stream.of(arguments)).toList(),
        Bench.HEAP + " -Xlog:gc " + System.getProperty("worker.options", ""));
  }

  String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Child awaitReady() {
    await(() -> log().contains("ready for jobs"));
    return this;
  }

  /** Fails if this child exits first, or five minutes pass. */
  void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      Bench.check(
          process.isAlive() && Bench.secondsSince(start) < 300, "gave up waiting; see " + log);
      Bench.pause(Duration.ofMillis(20));
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    stop(List.of(process.toHandle()));
  }

  static void stopAll() {
    stop(ProcessHandle.current().descendants().toList());
  }

  /** Asks before it kills, so that a broker removes its gigabytes of data. */
  private static void stop(List<ProcessHandle> processes) {
    processes.forEach(ProcessHandle::destroy);
    for (ProcessHandle process : processes) {
      process.onExit().completeOnTimeout(process, 20, TimeUnit.SECONDS).join();
      process.destroyForcibly();
      process.onExit().join();
    }
  }
}
