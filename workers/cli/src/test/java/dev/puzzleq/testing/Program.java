package dev.puzzleq.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A child process whose output goes to files under {@code target/processes}. */
public final class Program implements AutoCloseable {
  public static final Path JAR = Path.of("target/puzzleq.jar").toAbsolutePath();

  /** {@code -Dworker.jar=PATH} runs the tests against another build, such as a release. */
  public static final Path TESTED_JAR = Path.of(System.getProperty("worker.jar", JAR.toString()));

  public static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  public record Result(int status, String out, String err) {}

  private final Process process;
  private final Path out;
  private final Path err;

  public Program(List<String> command, Map<String, String> environment) {
    try {
      Path directory = Files.createDirectories(Path.of("target/processes"));
      out = Files.createTempFile(directory, "", ".out");
      err = Path.of(out.toString().replace(".out", ".err"));
      var builder =
          new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
      builder
          .environment()
          .keySet()
          .removeIf(name -> name.startsWith("PUZZLEQ_") || name.equals("JAVA_TOOL_OPTIONS"));
      builder.environment().putAll(environment);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The command line that runs the jar with a 256 MB heap. */
  public static List<String> puzzleq(String... arguments) {
    return puzzleq(TESTED_JAR, 256, arguments);
  }

  public static List<String> puzzleq(Path jar, int heapMegabytes, String... arguments) {
    return Stream.concat(
            Stream.of(
                JAVA,
                "-Xmx" + heapMegabytes + "m",
                "-XX:TieredStopAtLevel=1",
                jar.equals(JAR) ? ClassArchive.OPTION : "-Xshare:auto",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "--sun-misc-unsafe-memory-access=allow",
                "-jar",
                jar.toString()),
            Stream.of(arguments))
        .toList();
  }

  public static Path releasedJar() {
    String jar = System.getProperty("released.jar");
    return Path.of(jar == null ? Tools.missing("-Dreleased.jar is not set") : jar);
  }

  public static Program start(String... arguments) {
    return new Program(puzzleq(arguments), Map.of());
  }

  /** Runs puzzleq to its end with this on standard input. */
  public static Result run(String input, String... arguments) {
    return run(input, puzzleq(arguments));
  }

  public static Result run(String input, List<String> command) {
    try (var program = new Program(command, Map.of())) {
      program.type(input);
      return program.finish();
    }
  }

  public void type(String text) {
    try {
      process.getOutputStream().write(text.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(err(), e);
    }
  }

  /** Ends its input and waits for it to exit. */
  public Result finish() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Wait.until("the process exits; see " + err, () -> !process.isAlive());
    return new Result(process.exitValue(), out(), err());
  }

  /** Returns the first match of the pattern on standard error, once there is one. */
  public Matcher awaitLog(String pattern) {
    Pattern wanted = Pattern.compile(pattern);
    Wait.until(pattern + " in " + err, () -> !process.isAlive() || wanted.matcher(err()).find());
    Matcher match = wanted.matcher(err());
    assertThat(match.find()).as("%s in%n%s", pattern, err()).isTrue();
    return match;
  }

  /** Sends a signal such as {@code STOP}, {@code CONT} or {@code TERM}. */
  public void signal(String name) {
    assertThat(run("", List.of("sh", "-c", "kill -" + name + " " + process.pid())).status())
        .isZero();
  }

  /** {@code kill -9}, checked to have been the cause of death. */
  public void kill() {
    assertThat(process.isAlive()).as("alive until killed:%n%s", err()).isTrue();
    assertThat(process.destroyForcibly().onExit().join().exitValue()).isEqualTo(137);
  }

  public long pid() {
    return process.pid();
  }

  /** The file that holds its standard error. */
  public Path logFile() {
    return err;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
