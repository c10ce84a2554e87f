package dev.puzzleq.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;

/** Apache Kafka as one KRaft node on loopback. The only class that touches Kafka's internals. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final DataDirectory data;
  private final KafkaRaftServer server;
  private final int port;

  private EmbeddedBroker(DataDirectory data, int port, int controllerPort) {
    this.data = data;
    this.port = port;
    Path logs = data.path().resolve("kafka");
    if (!Files.exists(logs.resolve("meta.properties"))) {
      format(logs);
    }
    server =
        new KafkaRaftServer(
            new KafkaConfig(config(logs, port, controllerPort), false), Time.SYSTEM);
    server.startup();
  }

  /** On a free port, with data that is deleted on close. */
  public static EmbeddedBroker start() {
    return start(0, null);
  }

  /**
   * On that port, or a free one if it is 0, and keeping its data in that directory if one is given.
   *
   * @throws IllegalArgumentException if the port or the directory cannot be had
   */
  public static EmbeddedBroker start(int port, @Nullable Path directory) {
    DataDirectory data = DataDirectory.open(directory);
    try {
      int[] ports = freePorts(port);
      return new EmbeddedBroker(data, ports[0], ports[1]);
    } catch (RuntimeException e) {
      data.close();
      throw e;
    }
  }

  public String bootstrapServers() {
    return HOST + ":" + port;
  }

  private static int[] freePorts(int wanted) {
    try (var broker = new ServerSocket(wanted, 1, InetAddress.getAllByName(HOST)[0]);
        var controller = new ServerSocket(0, 1, broker.getInetAddress())) {
      return new int[] {broker.getLocalPort(), controller.getLocalPort()};
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot listen on port " + wanted + ": " + e.getMessage(), e);
    }
  }

  private static void format(Path logs) {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .addDirectory(logs.toString())
          .setMetadataLogDirectory(logs.toString())
          .setControllerListenerName("CONTROLLER")
          .run();
    } catch (Exception e) {
      throw new IllegalArgumentException("cannot prepare " + logs + ": " + e.getMessage(), e);
    }
  }

  private static Map<String, String> config(Path logs, int port, int controllerPort) {
    var config = new HashMap<String, String>();
    config.put("process.roles", "broker,controller");
    config.put("node.id", "1");
    config.put("log.dirs", logs.toString());
    config.put(
        "listeners",
        "PLAINTEXT://" + HOST + ":" + port + ",CONTROLLER://" + HOST + ":" + controllerPort);
    config.put("controller.listener.names", "CONTROLLER");
    config.put("controller.quorum.voters", "1@" + HOST + ":" + controllerPort);
    config.put("auto.create.topics.enable", "false");
    // One node, and quick to start.
    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "1");
    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("controlled.shutdown.enable", "false");
    // After kill -9 the node may not register again until its old session has lapsed.
    config.put("broker.session.timeout.ms", "2000");
    config.put("broker.heartbeat.interval.ms", "500");
    // The default is 128 MB of a heap that the workers share.
    config.put("log.cleaner.dedupe.buffer.size", String.valueOf(8 * 1024 * 1024));
    return config;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
    data.close();
  }
}
