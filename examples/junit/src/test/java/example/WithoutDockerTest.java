package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.embedded.EmbeddedPuzzleq;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.http.HttpStatus;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.context.WebApplicationContext;

/** The service, on the real workers and a real Kafka broker that the fixture starts. */
@SpringBootTest
@DirtiesContext // the service's client must not outlive this class's broker
class WithoutDockerTest {
  @AutoClose static final EmbeddedPuzzleq PUZZLEQ = EmbeddedPuzzleq.start();

  private final MockMvcTester http;

  WithoutDockerTest(WebApplicationContext service) {
    http = MockMvcTester.from(service);
  }

  @DynamicPropertySource
  static void useTheFixture(DynamicPropertyRegistry properties) {
    properties.add("puzzleq.bootstrap-servers", PUZZLEQ::bootstrapServers);
  }

  @Test
  void aDoorwayJoinsTwoRooms() {
    assertThat(http.put().uri("/plans/flat?size=5")).hasStatusOk();

    assertThat(http.delete().uri("/plans/flat/walls/2/2"))
        .bodyJson()
        .isLenientlyEqualTo("{rooms: 1}");
    assertThat(http.delete().uri("/plans/flat/walls/4/2"))
        .bodyJson()
        .isLenientlyEqualTo("{rooms: 2}");
    assertThat(http.delete().uri("/plans/flat/walls/3/2"))
        .bodyJson()
        .isLenientlyEqualTo("{rooms: 1}");
  }

  @Test
  void theWorkersRefusalsBecomeStatuses() {
    PUZZLEQ.client().grid("shed").create(3).join();

    assertThat(http.delete().uri("/plans/shed/walls/9/9")).hasStatus(HttpStatus.BAD_REQUEST);
    assertThat(http.delete().uri("/plans/barn/walls/2/2")).hasStatus(HttpStatus.NOT_FOUND);
  }
}
