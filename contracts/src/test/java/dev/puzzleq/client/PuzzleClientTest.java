package dev.puzzleq.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PuzzleClientTest {
  /**
   * Each property is refused by one client alone: the consumer, the admin client or the producer.
   */
  @ParameterizedTest
  @CsvSource({"max.poll.records, 0", "bootstrap.controllers, unused", "batch.size, -1"})
  void aStartThatFailsLeavesNoKafkaClientOpen(String name, String value)
      throws IOException, JMException {
    try (var silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      var builder =
          PuzzleClient.builder("127.0.0.1:" + silent.getLocalPort())
              .properties(Map.of("client.id", name, name, value));

      assertThatThrownBy(builder::build).hasStackTraceContaining(name);

      var open = new ObjectName("kafka.*:type=app-info,id=" + name);
      assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(open, null)).isEmpty();
    }
  }
}
