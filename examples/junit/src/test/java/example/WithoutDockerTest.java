package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.embedded.EmbeddedPuzzleq;
import org.junit.jupiter.api.Test;

/** The workers and a real Kafka broker both run in this JVM. */
class WithoutDockerTest {
  @Test
  void aClientOfYourOwnGetsItsAnswer() {
    try (var puzzleq = EmbeddedPuzzleq.start();
        var client = PuzzleClient.connect(puzzleq.bootstrapServers())) {
      assertEquals(new Dice.Position(3, -1, 5), client.send(new Dice("3X-Y")).join());
    }
  }
}
