package dev.puzzleq.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrometheusTest {
  @ParameterizedTest
  @CsvSource({
    "puzzleq_0.2.0_host_1_puzzleq-dice-0, puzzleq-dice-0",
    "shop-puzzleq_0.2.0_puzzleq-a_puzzleq-dice-0, shop-puzzleq-dice-0",
    "shop-puzzleq-dice-0, shop-puzzleq-dice-0"
  })
  void theClientIdLabelNamesNeitherVersionNorWorker(String clientId, String label) {
    var registry = Prometheus.registry();

    registry.counter("kafka.consumer.polls", "client.id", clientId).increment();

    assertThat(registry.scrape()).contains("polls_total{client_id=\"" + label + "\"} 1");
  }
}
