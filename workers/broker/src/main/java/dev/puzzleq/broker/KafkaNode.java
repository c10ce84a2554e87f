package dev.puzzleq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/** A controller and a broker in this JVM. The only class that touches Kafka's internals. */
final class KafkaNode implements AutoCloseable {
  static final int ID = 1;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Metrics metrics = new Metrics();
  private final ControllerServer controller;
  private final BrokerServer broker;

  KafkaNode(Map<String, String> settings) {
    var config = new KafkaConfig(settings, false);
    var stored =
        KafkaRaftServer.initializeLogDirs(
            config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
    var voters =
        CompletableFuture.completedFuture(
            QuorumConfig.parseVoterConnections(config.quorumConfig().voters()));
    var shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            metrics,
            voters,
            List.of(),
            new StandardFaultHandlerFactory(),
            ServerSocketFactory.INSTANCE);
    controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    broker = new BrokerServer(shared);
    controller.startup();
    try {
      forgetLastRun();
      broker.startup();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  static void format(Path logs) {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(ID)
          .setClusterId(Uuid.randomUuid().toString())
          .addDirectory(logs.toString())
          .setMetadataLogDirectory(logs.toString())
          .setControllerListenerName("CONTROLLER")
          .run();
    } catch (Exception e) {
      throw new IllegalArgumentException("cannot prepare " + logs + ": " + e.getMessage(), e);
    }
  }

  /**
   * Unregisters the broker's last run. Otherwise the broker starts as the leader of its partitions
   * and resumes its unfinished commits, and then its new registration leaves the partitions with no
   * leader for a moment. Kafka 4.4.0 takes such a partition for a deleted one and skips its commit
   * marker (KAFKA-20734), which tears those transactions apart.
   */
  private void forgetLastRun() {
    await(
        () ->
            controller.controller().isActive()
                && !controller.metadataCache().currentImage().isEmpty());
    if (isRegistered()) {
      var context =
          new ControllerRequestContext(
              new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
      controller.controller().unregisterBroker(context, ID).join();
      await(() -> !isRegistered());
    }
  }

  private boolean isRegistered() {
    return controller.metadataCache().currentImage().cluster().broker(ID) != null;
  }

  private static void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("Kafka's controller did not start");
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  @Override
  public void close() {
    broker.shutdown();
    controller.shutdown();
    metrics.close();
  }
}
