package dev.puzzleq.gateway;

import static dev.puzzleq.gateway.FakeJobs.ROLLED;
import static dev.puzzleq.gateway.Rig.ROLL;
import static dev.puzzleq.gateway.Rig.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.gateway.Wire.Answer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many callers, slow callers, and stopping. */
class LoadTest {
  private static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(2))
        .until(condition);
  }

  @Test
  void aThousandCallsWaitWithoutAThreadEachAndTheNextIsRefused() throws Exception {
    try (var rig = new Rig()) {
      int threadsBefore = Thread.activeCount();
      var calls = new ArrayList<Wire>();
      var jobs = new ArrayList<FakeJobs.Job>();
      for (int i = 0; i < 1000; i++) {
        calls.add(rig.post("/v1/dice", "{\"id\":" + i + "}"));
      }
      while (jobs.size() < 1000) {
        jobs.add(rig.jobs.next());
      }

      Answer refused = rig.refusal(rig.post("/v1/dice", ROLL), "503 UNAVAILABLE");
      assertThat(refused.headers()).containsEntry("Retry-After", "1");
      assertThat(rig.get("/health/live").status()).isEqualTo(200);
      assertThat(Thread.activeCount() - threadsBefore).isLessThan(30);

      jobs.forEach(job -> job.answer(job.request.replace("}", ",") + ROLLED.substring(1)));
      for (int i = 0; i < 1000; i++) {
        assertThat(calls.get(i).read().json().get("id").asInt()).isEqualTo(i);
      }
      rig.roll("/v1/dice");
    }
  }

  @Test
  void largeRequestsAreBoundedByTheirBytesAndLeaveRoomForSmallOnes() throws Exception {
    String large = " ".repeat(600_000);
    try (var rig = new Rig(1000, 4)) {
      Wire first = rig.post("/v1/dice", large);
      FakeJobs.Job job = rig.jobs.next();

      assertThat(rig.refusal(rig.post("/v1/dice", large), "503 UNAVAILABLE").message())
          .contains("memory");
      rig.roll("/v1/dice");

      job.answer(ROLLED);
      assertThat(rig.read(first).status()).isEqualTo(200);
      rig.post("/v1/dice", large);
      assertThat(rig.jobs.next().answer(ROLLED).request).isEqualTo(large);
    }
  }

  @Test
  void halfSentRequestsTakeNoPlaceAndCanStillFinish() throws Exception {
    String whole = head("POST /v1/dice", "Content-Length: " + ROLL.length()) + ROLL;
    try (var rig = new Rig(1, 256)) {
      var halves = new ArrayList<Wire>();
      for (int sent = 0; sent < whole.length(); sent++) {
        halves.add(rig.open(whole.substring(0, sent)));
      }

      rig.roll("/v1/dice");

      for (int sent = 0; sent < whole.length(); sent++) {
        Wire call = halves.get(sent).send(whole.substring(sent));
        assertThat(rig.jobs.next().answer(ROLLED).request).isEqualTo(ROLL);
        assertThat(call.read().status()).isEqualTo(200);
      }
    }
  }

  @Test
  void whenMemoryIsShortTheTransferThatHasBeenStillLongestIsGivenUp() {
    var givenUp = new ArrayList<String>();
    Transfers.Transfer moving = () -> givenUp.add("moving");
    Transfers.Transfer still = () -> givenUp.add("still");
    Transfers.Transfer done = () -> givenUp.add("done");
    var transfers = new Transfers(100);

    transfers.hold(done, 40);
    transfers.hold(moving, 20);
    transfers.hold(still, 40);
    transfers.release(done);
    transfers.hold(moving, 60);
    assertThat(givenUp).isEmpty();

    transfers.hold(() -> givenUp.add("new"), 1);
    assertThat(givenUp).containsExactly("still");
  }

  @Test
  void aCallerThatDoesNotReadHoldsUpNoOtherAndIsDroppedWhenMemoryIsShort() throws Exception {
    // Far more than the sockets' buffers hold, and than an eighth of the heap.
    String huge = ROLLED + " ".repeat(16 << 20);
    try (var rig = new Rig(1000, 64)) {
      Wire deaf = rig.post("/v1/dice", ROLL);
      rig.jobs.next().answer(huge);
      await(deaf::hasInput);

      rig.roll("/v1/dice");

      assertThatThrownBy(deaf::read).isInstanceOf(IOException.class);
    }
  }

  @Test
  void aPuzzleThatFillsTheGatewayLeavesEachOtherATenthAsManyPlaces() throws Exception {
    try (var rig = new Rig(20, 256)) {
      for (int i = 0; i < 20; i++) {
        rig.post("/v1/ninja", ROLL);
      }
      await(() -> rig.jobs.sent.size() == 20);
      assertThat(rig.post("/v1/ninja", ROLL).read().status()).isEqualTo(503);

      List<Wire> rolls = List.of(rig.post("/v1/dice", ROLL), rig.post("/v1/dice", ROLL));
      await(() -> rig.jobs.sent.size() == 22 || rolls.get(0).hasInput());

      assertThat(rig.gateway.callsInFlight()).isEqualTo(22);
      assertThat(rig.post("/v1/dice", ROLL).read().status()).isEqualTo(503);
    }
  }

  @Test
  void aPuzzleThatFillsTheMemoryLeavesEachOtherRoomForALargeRequest() throws Exception {
    String large = " ".repeat(600_000);
    try (var rig = new Rig(1000, 4)) {
      rig.post("/v1/ninja", large);
      await(() -> rig.jobs.sent.size() == 1);

      Wire roll = rig.post("/v1/dice", large);
      await(() -> rig.jobs.sent.size() == 2 || roll.hasInput());

      assertThat(rig.gateway.callsInFlight()).isEqualTo(2);
      assertThat(rig.post("/v1/dice", large).read().status()).isEqualTo(503);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\r\n", "GET /health/live HTTP/1.1\r\n"})
  void aCallerThatHangsUpFreesItsPlaceAndItsJob(String lastWords) throws Exception {
    try (var rig = new Rig(1, 256)) {
      Wire gone = rig.post("/v1/dice", ROLL);
      FakeJobs.Job job = rig.jobs.next();

      gone.send(lastWords).close();

      await(() -> !rig.counted().isEmpty());
      assertThat(rig.counted()).containsExactly("dice 499");
      assertThat(job.reply).isCancelled();
      assertThat(rig.roll("/v1/dice").request).isEqualTo(ROLL);
    }
  }

  @Test
  void aRequestThatIsSentBehindAWaitingCallIsNoHangUpAndIsAnsweredInTurn() throws Exception {
    try (var rig = new Rig()) {
      Wire eager = rig.post("/v1/dice", ROLL);
      FakeJobs.Job job = rig.jobs.next();
      eager.send(head("GET /health/live"));
      // The second of these is checked a whole interval after the eager caller has sent more.
      for (int gone = 1; gone <= 2; gone++) {
        int expected = gone;
        Wire other = rig.post("/v1/dice", ROLL);
        rig.jobs.next();
        other.close();
        await(() -> rig.counted().size() == expected);
      }

      job.answer(ROLLED);

      assertThat(eager.read().body()).isEqualTo(ROLLED);
      assertThat(eager.read().body()).isEqualTo("live\n");
    }
  }

  @Test
  void closingAnswersTheCallsInFlightAndTakesNoOthers() throws Exception {
    try (var rig = new Rig()) {
      Wire inFlight = rig.post("/v1/dice", ROLL);
      FakeJobs.Job job = rig.jobs.next();
      String asking = head("POST /v1/dice", "Content-Length: 2", "Expect: 100-continue");
      List<Wire> halfSent = List.of(rig.open(asking), rig.open(asking));
      for (Wire call : halfSent) {
        assertThat(call.read().status()).isEqualTo(100);
      }

      CompletableFuture<Void> closed = CompletableFuture.runAsync(rig.gateway::close);
      await(() -> rig.gateway.port() < 0);

      rig.refusal(halfSent.get(0).send("{}"), "503 UNAVAILABLE");
      // This one waits for the idle timeout, which the call in flight must outlive.
      rig.refusal(halfSent.get(1), "503 UNAVAILABLE");
      assertThat(rig.jobs.closed).isFalse();
      job.answer(ROLLED);
      assertThat(rig.read(inFlight).body()).isEqualTo(ROLLED);
      closed.join();
      assertThat(rig.jobs.closed).isTrue();
    }
  }
}
