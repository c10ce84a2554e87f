package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.puzzleq.client.Grid;
import dev.puzzleq.embedded.EmbeddedPuzzleq;
import org.junit.jupiter.api.Test;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.kafka.KafkaContainer;

/** The workers run in this JVM, on a broker that Testcontainers starts. */
@Testcontainers(disabledWithoutDocker = true)
class WithDockerTest {
  @Container static final KafkaContainer KAFKA = new KafkaContainer("apache/kafka:4.4.0");

  @Test
  void aDoorwayJoinsTwoRooms() {
    try (var puzzleq = EmbeddedPuzzleq.start(KAFKA.getBootstrapServers())) {
      Grid flat = puzzleq.client().grid("flat");
      flat.create(5).join();

      assertEquals(1, flat.remove(2, 2).join());
      assertEquals(2, flat.remove(4, 2).join());
      assertEquals(1, flat.remove(3, 2).join());
    }
  }
}
