package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.embedded.EmbeddedPuzzleq;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Real workers on a broker of their own. They find the puzzles in the services file. */
class EmbeddedTest {
  @AutoClose private static final EmbeddedPuzzleq PUZZLEQ = EmbeddedPuzzleq.start();

  @Test
  void aRetryFromJavaIsAddedOnce() {
    var tally = PUZZLEQ.client().puzzle("tally", Tally.Add.class, Tally.Total.class);
    var once = CallOptions.NONE.withIdempotencyKey("order-1");
    tally.send("ann", new Tally.Add(5), once).join();
    assertTrue(tally.send("ann", new Tally.Add(5), once).join().replayed());
    assertEquals(new Tally.Total(6), tally.send("ann", new Tally.Add(1)).join());
  }

  @Test
  void gcdAnswersOverHttp() throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(PUZZLEQ.gatewayUrl() + "/v1/gcd"))
            .POST(HttpRequest.BodyPublishers.ofString("{\"a\":12,\"b\":18}"))
            .build();
    var response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    assertEquals(
        "{\"puzzle\":\"gcd\",\"status\":\"ok\",\"result\":{\"gcd\":6}}", response.body().strip());
  }
}
