package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.embedded.EmbeddedPuzzleq;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.context.WebApplicationContext;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.kafka.KafkaContainer;

/** The service, on the real workers and a broker that Testcontainers starts. */
@SpringBootTest
@DirtiesContext // the service's client must not outlive this class's broker
@Testcontainers(disabledWithoutDocker = true)
class WithDockerTest {
  @Container static final KafkaContainer KAFKA = new KafkaContainer("apache/kafka:4.4.0");

  @DynamicPropertySource
  static void useTheContainer(DynamicPropertyRegistry properties) {
    properties.add("puzzleq.bootstrap-servers", KAFKA::getBootstrapServers);
  }

  @Test
  void aPlanIsAGridThatOtherClientsSee(WebApplicationContext service) {
    try (var puzzleq = EmbeddedPuzzleq.start(KAFKA.getBootstrapServers())) {
      var http = MockMvcTester.from(service);

      assertThat(http.put().uri("/plans/hut?size=3")).hasStatusOk();
      assertThat(http.delete().uri("/plans/hut/walls/2/2")).hasStatusOk();

      assertThat(puzzleq.client().grid("hut").show().join().rows())
          .containsExactly("###", "#.#", "###");
    }
  }
}
