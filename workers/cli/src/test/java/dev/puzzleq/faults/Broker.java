package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.broker.EmbeddedBroker;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.ClassArchive;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.File;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;

/** A real Kafka node in a process of its own, so that it can be killed. */
final class Broker implements AutoCloseable {
  private static final String CLUSTER_ID = Uuid.randomUuid().toString();
  private static final String CLASS_PATH = Program.JAR + File.pathSeparator + "target/test-classes";

  final int port;
  private final List<String> command;
  private Program process;

  private Broker(int port, List<String> command) {
    this.port = port;
    this.command = command;
  }

  private static Broker formatted(
      Path directory,
      String classPath,
      int id,
      List<Integer> controllerPorts,
      Map<String, String> extra)
      throws IOException {
    int port = freePort();
    String address = "127.0.0.1:" + port;
    String replicas = String.valueOf(controllerPorts.size());
    var config = new TreeMap<String, String>();
    config.put("process.roles", "broker,controller");
    config.put("node.id", String.valueOf(id));
    config.put("log.dirs", directory.resolve("node" + id).toString());
    config.put("controller.listener.names", "CONTROLLER");
    config.put(
        "controller.quorum.voters",
        IntStream.range(0, controllerPorts.size())
            .mapToObj(i -> i + "@127.0.0.1:" + controllerPorts.get(i))
            .collect(Collectors.joining(",")));
    config.put(
        "listeners",
        "PLAINTEXT://" + address + ",CONTROLLER://127.0.0.1:" + controllerPorts.get(id));
    config.put("advertised.listeners", "PLAINTEXT://" + address);
    config.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT");
    config.put("auto.create.topics.enable", "false");
    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("broker.session.timeout.ms", "4000");
    config.put("broker.heartbeat.interval.ms", "500");
    config.put("log.cleaner.dedupe.buffer.size", "8000000");
    config.put("offsets.topic.num.partitions", "3");
    config.put("transaction.state.log.num.partitions", "3");
    config.put("offsets.topic.replication.factor", replicas);
    config.put("transaction.state.log.replication.factor", replicas);
    config.put("transaction.state.log.min.isr", controllerPorts.size() > 1 ? "2" : "1");
    extra.forEach(
        (name, value) ->
            config.merge(
                name, value, (ours, more) -> name.contains("listener") ? ours + "," + more : more));
    Path settings =
        Files.write(
            directory.resolve("node" + id + ".properties"),
            config.entrySet().stream().map(e -> e.getKey() + "=" + e.getValue()).toList());
    Program.Result format =
        Program.run(
            "",
            java(
                classPath,
                "kafka.tools.StorageTool",
                "format",
                "-t",
                CLUSTER_ID,
                "-c",
                settings.toString()));
    assertThat(format.status()).as(format.toString()).isZero();
    return new Broker(port, java(classPath, "kafka.Kafka", settings.toString()));
  }

  /**
   * The broker of {@code dev}. A stock single node of 4.4.0 can tear a transaction apart when it
   * restarts (KAFKA-20734).
   */
  static Broker restartable(Path directory) throws IOException {
    int port = freePort();
    return new Broker(
        port,
        java(CLASS_PATH, Embedded.class.getName(), String.valueOf(port), directory.toString()));
  }

  static final class Embedded {
    public static void main(String[] arguments) throws InterruptedException {
      EmbeddedBroker.start(Integer.parseInt(arguments[0]), Path.of(arguments[1]));
      Thread.currentThread().join();
    }
  }

  /** Formatted, not started. Settings about listeners add to the plain one; others replace. */
  static Broker single(Path directory, Map<String, String> extra) throws IOException {
    return formatted(directory, CLASS_PATH, 0, List.of(freePort()), extra);
  }

  /** Has Maven put the dependencies of a pom under src/test into a folder, and returns that. */
  static Path fetchJars(String project, Path directory) {
    Path jars = directory.resolve("jars");
    Program.Result fetch =
        Program.run(
            "",
            List.of(
                "mvn",
                "-B",
                "-q",
                "-f",
                "src/test/" + project + "/pom.xml",
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies",
                "-DoutputDirectory=" + jars));
    assertThat(fetch.status()).as(fetch.out()).isZero();
    return jars;
  }

  static Broker fromJars(Path directory, Path jars) throws IOException {
    return formatted(directory, jars + "/*", 0, List.of(freePort()), Map.of());
  }

  /** Each node's id is its index. */
  static List<Broker> three(Path directory) throws IOException {
    List<Integer> controllers = List.of(freePort(), freePort(), freePort());
    var brokers = new ArrayList<Broker>();
    for (int id = 0; id < 3; id++) {
      brokers.add(formatted(directory, CLASS_PATH, id, controllers, Map.of()));
    }
    return brokers;
  }

  /**
   * A port below the ephemeral range, so that no outgoing connection takes it while a broker is
   * down.
   */
  static int freePort() throws IOException {
    while (true) {
      try (var socket =
          new ServerSocket(
              ThreadLocalRandom.current().nextInt(10_000, 30_000),
              1,
              InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // Try another.
      }
    }
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  Broker launch() {
    process = new Program(command, Map.of());
    return this;
  }

  Broker start() {
    return launch().awaitUp();
  }

  Broker awaitUp() {
    try (Admin admin =
        Admin.create(
            Map.of(
                "bootstrap.servers",
                address(),
                "default.api.timeout.ms",
                2000,
                "request.timeout.ms",
                1000,
                "reconnect.backoff.max.ms",
                100))) {
      Wait.forCondition("the broker answers")
          .ignoreExceptionsInstanceOf(KafkaException.class)
          .until(
              () -> {
                assertThat(process.isAlive()).as(process::err).isTrue();
                return Failures.await(admin.describeCluster().nodes()).stream()
                    .anyMatch(node -> node.port() == port);
              });
    }
    return this;
  }

  void kill() {
    process.kill();
  }

  /** Stops the process for long enough that the workers' sends time out. */
  void freezeForEightSeconds(Runnable onceFrozen) {
    process.signal("STOP");
    onceFrozen.run();
    Wait.forCondition("the broker stays frozen")
        .during(Duration.ofSeconds(8))
        .until(process::isAlive);
    process.signal("CONT");
  }

  private static List<String> java(String classPath, String... main) {
    return Stream.concat(
            Stream.of(
                Program.JAVA,
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                classPath.equals(CLASS_PATH) ? ClassArchive.OPTION : "-Xshare:auto",
                "-cp",
                classPath),
            Stream.of(main))
        .toList();
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
  }
}
