package dev.puzzleq.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.puzzleq.contracts.Topics;
import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JVM that runs {@code dev.puzzleq.cli.serve.Fixture} from the puzzleq.jar inside this
 * artifact. That class describes what the two say to each other.
 */
final class FixtureProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedPuzzleq.class);
  private static final String JAR = "puzzleq.jar";
  private static final String READY = "ready at ";
  private static final String GATEWAY = "gateway at ";
  private static final String NO_GATEWAY = "no gateway: ";
  private static final String SERVICES = "META-INF/services/dev.puzzleq.api.Puzzle";
  private static final int SECONDS_TO_START = 120;
  private static final int SECONDS_TO_STOP = 30;
  private static final Pattern WARNING = Pattern.compile("^\\S+ +(WARN|ERROR) ");

  /** The system properties by which a JVM's trust stores and logins are set up. */
  private static final Pattern SECURITY =
      Pattern.compile("(java\\.security|javax\\.(net\\.ssl|security)|org\\.apache\\.kafka)\\..+");

  /** They can hold an agent or a debugger's port that is meant for the caller's JVM alone. */
  private static final List<String> JVM_OPTIONS =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private final Path folder;
  private final Process process;
  private final CompletableFuture<String> address = new CompletableFuture<>();
  private final CompletableFuture<String> gateway = new CompletableFuture<>();

  private FixtureProcess(Path folder, Process process) {
    this.folder = folder;
    this.process = process;
    var reader = new Thread(this::readOutput, "puzzleq-fixture");
    reader.setDaemon(true);
    reader.start();
  }

  /** It starts a broker too, unless the client properties have {@code bootstrap.servers}. */
  static FixtureProcess start(
      Topics topics, Map<String, String> properties, List<Class<?>> puzzles) {
    try {
      Path folder = Files.createTempDirectory("puzzleq-").toAbsolutePath();
      try {
        var started = new FixtureProcess(folder, launch(folder, topics, properties, puzzles));
        started.tell(securityProperties());
        started.tell(properties);
        return started;
      } catch (IOException | RuntimeException e) {
        delete(folder);
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot start puzzleq's process", e);
    }
  }

  private static Process launch(
      Path folder, Topics topics, Map<String, String> properties, List<Class<?>> puzzles)
      throws IOException {
    try (InputStream jar = FixtureProcess.class.getResourceAsStream(JAR)) {
      if (jar == null) {
        throw new IOException("this puzzleq-embedded has no " + JAR + "; run `mvn install` again");
      }
      Files.copy(jar, folder.resolve(JAR));
    }
    var builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "--enable-native-access=ALL-UNNAMED",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "--sun-misc-unsafe-memory-access=allow",
            "-Djava.io.tmpdir=" + folder,
            "dev.puzzleq.cli.serve.Fixture",
            folder.toString(),
            topics.prefix());
    String classPath = folder.resolve(JAR).toString();
    if (properties.size() > 1) { // more than the address, so they may name a class of the caller's
      classPath += File.pathSeparator + System.getProperty("java.class.path");
    }
    builder.environment().put("CLASSPATH", classPath);
    builder.environment().put("PUZZLEQ_CLASSPATH", pathOfPuzzles(folder, puzzles));
    builder.environment().keySet().removeAll(JVM_OPTIONS);
    return builder.redirectErrorStream(true).start();
  }

  /** The caller's class path and a list of the given classes; empty if it has no puzzles. */
  private static String pathOfPuzzles(Path folder, List<Class<?>> puzzles) throws IOException {
    if (puzzles.isEmpty() && FixtureProcess.class.getResource("/" + SERVICES) == null) {
      return "";
    }
    Path given = folder.resolve("puzzles");
    Files.createDirectories(given.resolve(SERVICES).getParent());
    Files.write(given.resolve(SERVICES), puzzles.stream().map(Class::getName).toList());
    return Stream.concat(
            Stream.of(given.toString()),
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)))
        .filter(entry -> new File(entry).exists())
        .collect(joining(File.pathSeparator));
  }

  private static Map<String, String> securityProperties() {
    return System.getProperties().stringPropertyNames().stream()
        .filter(SECURITY.asMatchPredicate())
        .collect(toMap(name -> name, System::getProperty));
  }

  /** Through a pipe, because other users can read a command line. */
  private void tell(Map<String, String> settings) {
    try {
      var pipe = new DataOutputStream(process.getOutputStream());
      pipe.writeInt(settings.size());
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        for (String text : List.of(setting.getKey(), setting.getValue())) {
          byte[] bytes = text.getBytes(UTF_8);
          pipe.writeInt(bytes.length);
          pipe.write(bytes);
        }
      }
      pipe.flush();
    } catch (IOException e) {
      LOG.debug("the process has ended already; its last line says why", e);
    }
  }

  private void readOutput() {
    String last = "it said nothing";
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        last = line;
        if (line.startsWith(READY)) {
          address.complete(line.substring(READY.length()));
        } else if (line.startsWith(GATEWAY)) {
          gateway.complete(line.substring(GATEWAY.length()));
        } else if (line.startsWith(NO_GATEWAY)) {
          gateway.completeExceptionally(new IOException(line.substring(NO_GATEWAY.length())));
        } else if (WARNING.matcher(line).find()) {
          LOG.warn("{}", line);
        } else {
          LOG.info("{}", line);
        }
      }
    } catch (IOException e) {
      last = e.toString();
    }
    address.completeExceptionally(new IOException(last));
    gateway.completeExceptionally(new IOException(last));
  }

  /** The brokers' address, once the workers are ready. */
  String awaitAddress() {
    return await(address, "the workers");
  }

  /** Asks for a gateway, which the process starts only once, and returns its URL. */
  String awaitGateway() {
    if (!gateway.isDone()) {
      try {
        process.getOutputStream().write('g');
        process.getOutputStream().flush();
      } catch (IOException e) {
        LOG.debug("the process has ended already; its last line says why", e);
      }
    }
    return await(gateway, "the gateway");
  }

  private static String await(CompletableFuture<String> started, String what) {
    try {
      return started.get(SECONDS_TO_START, SECONDS);
    } catch (ExecutionException e) {
      String said = requireNonNull(e.getCause()).getMessage();
      throw new IllegalStateException(what + " did not start: " + said, e);
    } catch (TimeoutException e) {
      throw new IllegalStateException(what + " did not start within " + SECONDS_TO_START + " s", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while waiting for " + what, e);
    }
  }

  @Override
  public void close() {
    try {
      process.getOutputStream().close();
      process.waitFor(SECONDS_TO_STOP, SECONDS);
    } catch (IOException e) {
      LOG.debug("the process has ended already", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.destroyForcibly().onExit().join();
    delete(folder);
  }

  /** The process does this itself, unless it was killed. */
  private static void delete(Path folder) {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      } catch (IOException e) {
        LOG.warn("cannot delete {}", folder, e);
      }
    }
  }
}
