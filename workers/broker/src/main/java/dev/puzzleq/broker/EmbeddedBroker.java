package dev.puzzleq.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Apache Kafka as one KRaft node on loopback. If the JVM's default locale is one that Kafka cannot
 * run in, such as Turkish or Arabic, starting a broker replaces it with the root locale.
 */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final DataDirectory data;
  private final KafkaNode node;
  private final int port;

  private EmbeddedBroker(DataDirectory data, int port, int controllerPort) {
    this.data = data;
    this.port = port;
    Path logs = data.path().resolve("kafka");
    Locales.makeDefaultSafe();
    if (Files.exists(logs.resolve("meta.properties"))) {
      restoreDigits(logs);
    } else {
      KafkaNode.format(logs);
    }
    node = new KafkaNode(config(logs, port, controllerPort));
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

  private static void restoreDigits(Path logs) {
    try {
      Locales.restoreDigits(logs);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot use the data directory: " + e, e);
    }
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

  private static Map<String, String> config(Path logs, int port, int controllerPort) {
    var config = new HashMap<String, String>();
    config.put("process.roles", "broker,controller");
    config.put("node.id", String.valueOf(KafkaNode.ID));
    config.put("log.dirs", logs.toString());
    config.put(
        "listeners",
        "PLAINTEXT://" + HOST + ":" + port + ",CONTROLLER://" + HOST + ":" + controllerPort);
    config.put("controller.listener.names", "CONTROLLER");
    config.put("controller.quorum.voters", KafkaNode.ID + "@" + HOST + ":" + controllerPort);
    config.put("auto.create.topics.enable", "false");
    // One node, and quick to start.
    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "1");
    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("controller.quorum.append.linger.ms", "0");
    config.put("controlled.shutdown.enable", "false");
    config.put("broker.heartbeat.interval.ms", "500");
    // With no other node to take over, a pause must not cost the partitions their leader.
    config.put("broker.session.timeout.ms", String.valueOf(Integer.MAX_VALUE));
    // In the default five minutes, replies can outgrow a topic's retention.bytes by gigabytes.
    config.put("log.retention.check.interval.ms", "2000");
    // The default is 128 MB of a heap that the workers share.
    config.put("log.cleaner.dedupe.buffer.size", String.valueOf(8 * 1024 * 1024));
    return config;
  }

  @Override
  public void close() {
    node.close();
    data.close();
  }
}
