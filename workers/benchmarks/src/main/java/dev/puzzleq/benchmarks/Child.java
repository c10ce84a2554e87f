package dev.puzzleq.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JVM that a benchmark started. All that it prints goes to one file. */
final class Child implements AutoCloseable {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final Process process;
  private final Path log;

  private Child(List<String> command, String javaOptions, Map<String, String> environment) {
    try {
      log = Files.createTempFile(Files.createDirectories(Bench.OUTPUT.resolve("logs")), "", ".log");
      var builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().putAll(environment);
      builder.environment().put("JAVA_OPTS", javaOptions);
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Child java(String heap, Class<?> main, String... arguments) {
    return new Child(
        Stream.concat(
                Stream.of(JAVA, heap, "-cp", System.getProperty("java.class.path"), main.getName()),
                Stream.of(arguments))
            .toList(),
        "",
        Map.of());
  }

  /**
   * Runs a puzzleq command: from the jar if one is given, or else this build's, as shipped. {@code
   * -Dworker.options} adds JVM options, say for a profiler.
   */
  static Child puzzleq(@Nullable String jar, String heap, String... arguments) {
    return puzzleq(jar, heap, Map.of(), arguments);
  }

  static Child puzzleq(
      @Nullable String jar, String heap, Map<String, String> environment, String... arguments) {
    String options = heap + " " + System.getProperty("worker.options", "");
    Stream<String> launcher =
        jar == null
            ? Stream.of("./puzzleq")
            : Stream.of(Stream.of(JAVA), Stream.of(options.split(" +")), Stream.of("-jar", jar))
                .flatMap(words -> words);
    return new Child(Stream.concat(launcher, Stream.of(arguments)).toList(), options, environment);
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

  void awaitSuccess() {
    Bench.check(process.onExit().join().exitValue() == 0, "a command failed; see " + log);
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

  Duration processorTime() {
    return process.info().totalCpuDuration().orElseThrow();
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
