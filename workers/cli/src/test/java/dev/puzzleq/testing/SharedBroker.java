package dev.puzzleq.testing;

import dev.puzzleq.broker.EmbeddedBroker;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/**
 * The broker that the integration tests share: a container where Docker answers, else the embedded
 * one. {@code -Dkafka=container} or {@code -Dkafka=embedded} forces one, with no falling back.
 */
public final class SharedBroker {
  public static final String IMAGE = "apache/kafka:4.4.0";

  private static String address;

  private SharedBroker() {}

  public static boolean isContainer() {
    String choice = System.getProperty("kafka", "");
    return switch (choice) {
      case "container" -> true;
      case "embedded" -> false;
      case "" -> DockerClientFactory.instance().isDockerAvailable();
      default ->
          throw new IllegalArgumentException("-Dkafka is container or embedded, not " + choice);
    };
  }

  public static synchronized String address() {
    if (address == null) {
      Runnable stop;
      if (isContainer()) {
        var kafka =
            new KafkaContainer(IMAGE)
                .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
                .withEnv("KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS", "1");
        kafka.start();
        address = kafka.getBootstrapServers();
        stop = kafka::stop;
      } else {
        EmbeddedBroker broker = EmbeddedBroker.start();
        address = broker.bootstrapServers();
        stop = broker::close;
      }
      Runtime.getRuntime().addShutdownHook(new Thread(stop));
      System.out.println(
          "Testing against "
              + (isContainer() ? "the container " + IMAGE : "the embedded broker")
              + " at "
              + address);
    }
    return address;
  }
}
