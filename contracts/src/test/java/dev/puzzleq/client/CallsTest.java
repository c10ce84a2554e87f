package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The client's logic, with a clock and a sender thread that the test moves by hand. */
@Timeout(60)
class CallsTest implements Transport {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Outgoing CHANGE = job("tower");

  @SuppressWarnings("ArrayRecordComponent")
  private record Sent(Outgoing job, byte[] correlationId, Consumer<Exception> onRefusal) {}

  private final List<Sent> sent = new ArrayList<>();
  private final Queue<Runnable> background = new ArrayDeque<>();

  /** What happens in the next calls of each method, one entry for each call. */
  private final Queue<Runnable> whilePreparing = new ArrayDeque<>();

  private final Queue<Runnable> whileSending = new ArrayDeque<>();
  private final Queue<Runnable> whileExplaining = new ArrayDeque<>();
  private long now;
  private Calls calls = calls(10, 100);

  @Override
  public int prepare(String puzzle) {
    runNext(whilePreparing);
    return 0;
  }

  @Override
  public void send(Outgoing job, int partition, byte[] id, Consumer<Exception> onRefusal) {
    runNext(whileSending);
    sent.add(new Sent(job, id, onRefusal));
  }

  @Override
  public RuntimeException explainTimeout(String puzzle, boolean wasSent) {
    runNext(whileExplaining);
    return wasSent ? new NoReplyException("late", null) : new NotSentException("unsent", null);
  }

  private static Outgoing job(String key) {
    byte[] bytes = key == null ? null : key.getBytes(UTF_8);
    return new Outgoing("wallgrid", bytes, new byte[1], CallOptions.NONE);
  }

  private Calls calls(int maxInFlight, int maxUnsentBytes) {
    var settings = new Calls.Settings(TIMEOUT, maxInFlight, maxUnsentBytes);
    return new Calls(this, settings, puzzle -> background::add, () -> now);
  }

  private static void runNext(Queue<Runnable> tasks) {
    if (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }

  private void runSender() {
    while (!background.isEmpty()) {
      runNext(background);
    }
  }

  private void pass(Duration time) {
    now += time.toNanos();
    calls.failOverdue();
  }

  private static void kafkaTimesOut() {
    throw new TimeoutException("no broker");
  }

  private static void heapRunsOut() {
    throw new OutOfMemoryError("staged");
  }

  private void answer(int job, String value, boolean replayed) {
    calls.complete(sent.get(job).correlationId(), value.getBytes(UTF_8), replayed);
  }

  private static Throwable failureOf(CompletableFuture<?> call) {
    return call.handle((reply, failure) -> failure).getNow(null);
  }

  /** Sends on another thread, and returns once that thread waits for room. */
  private Callable<CompletableFuture<Reply<byte[]>>> blockedSend(Outgoing job) {
    var sending = new FutureTask<>(() -> calls.send(job));
    var thread = new Thread(sending);
    thread.start();
    while (thread.getState() != Thread.State.WAITING) {
      assertThat(sending).isNotDone();
      Thread.onSpinWait();
    }
    return sending::get;
  }

  @Test
  void eachCallGetsItsOwnReplyInAnyOrder() {
    var first = calls.send(CHANGE);
    var second = calls.send(CHANGE);
    runSender();
    calls.complete(new byte[24], new byte[0], false);
    answer(1, "b", true);
    assertThat(first).isNotDone();
    answer(0, "a", false);
    assertThat(first.getNow(null).value()).asString().isEqualTo("a");
    assertThat(second.getNow(null).replayed()).isTrue();
  }

  @Test
  void aReplyHasTheVersionThatStandsBesideItsResultAndNoOther() {
    var replies = List.of(calls.send(CHANGE), calls.send(CHANGE), calls.send(CHANGE));
    runSender();
    answer(0, "{\"id\":\"version\",\"version\":1800000000000001,\"changed\":true}", false);
    answer(1, "{\"version\":7,\"changed\":false,\"result\":{\"changed\":true}}", false);
    answer(2, "{\"status\":\"error\",\"error\":{\"version\":7}}", false);

    assertThat(replies.stream().map(call -> call.join().version() + " " + call.join().changed()))
        .containsExactly("1800000000000001 true", "7 false", "0 false");
  }

  @Test
  void aJobIsSentOnceAsItIsAndTimesOutAsOneThatMayHaveRun() {
    var call = calls.send(CHANGE);
    runSender();
    pass(TIMEOUT.minusMillis(1));
    assertThat(call).isNotDone();
    pass(Duration.ofMillis(1));
    runSender();
    assertThat(failureOf(call)).isExactlyInstanceOf(NoReplyException.class);
    assertThat(sent).extracting(Sent::job).containsExactly(CHANGE);
  }

  @Test
  void onlyTheSenderThreadTouchesKafkaAndTryingRefusesAtOnceWhenFull() {
    calls = calls(2, 100);
    var accepted = List.of(calls.send(CHANGE), calls.trySend(CHANGE));
    assertThat(sent).isEmpty();
    assertThat(failureOf(calls.trySend(CHANGE))).isInstanceOf(NotSentException.class);
    runSender();
    assertThat(sent).hasSize(2);
    assertThat(accepted).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void cancellingATriedCallFreesItsRoomAndDropsItsUnsentJob() {
    calls = calls(1, 100);
    Outgoing later = job("tower");

    calls.trySend(CHANGE).cancel(false);
    var next = calls.trySend(later);
    runSender();

    assertThat(next).isNotDone();
    assertThat(sent).extracting(Sent::job).containsExactly(later);
  }

  @Test
  void aJobReportedAsNotSentIsNeverSentAfterwards() {
    var preparing = calls.trySend(CHANGE);
    var queued = calls.trySend(CHANGE);
    whilePreparing.add(() -> pass(TIMEOUT));
    runSender();
    assertThat(failureOf(preparing)).isInstanceOf(NotSentException.class);
    assertThat(failureOf(queued)).isInstanceOf(NotSentException.class);
    assertThat(sent).isEmpty();
  }

  @Test
  void aJobThatKafkaDidNotTakeIsTriedAgainAheadOfLaterOnes() {
    Outgoing later = job("tower");
    var both = List.of(calls.send(CHANGE), calls.send(later));
    whilePreparing.add(CallsTest::kafkaTimesOut);
    whileSending.add(CallsTest::kafkaTimesOut);
    runSender();
    assertThat(sent).extracting(Sent::job).containsExactly(CHANGE, later);
    assertThat(both).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aJobThatTimesOutUnsentFailsThoseBehindItWithItsKeyAndNoOthers() throws Exception {
    calls = calls(5, 100);
    var first = List.of(calls.send(CHANGE), calls.send(job(null)));
    pass(TIMEOUT.minusSeconds(1));
    var queued = calls.send(CHANGE);
    var others = List.of(calls.send(job("porch")), calls.send(job(null)));
    var waitingForRoom = blockedSend(CHANGE);
    pass(Duration.ofSeconds(1));
    assertThat(first).allMatch(call -> failureOf(call) instanceof NotSentException);
    assertThat(List.of(queued, waitingForRoom.call()))
        .allMatch(call -> failureOf(call) instanceof NotSentException);
    assertThat(others).noneMatch(CompletableFuture::isDone);

    var afterwards = calls.send(CHANGE);
    runSender();
    assertThat(sent).hasSize(3);
    assertThat(afterwards).isNotDone();
  }

  @Test
  void aJobThatTimesOutAtAFullProducerIsNotOvertaken() {
    var first = calls.send(CHANGE);
    pass(TIMEOUT.minusSeconds(1));
    var second = calls.send(CHANGE);
    whileSending.add(
        () -> {
          pass(Duration.ofSeconds(1));
          kafkaTimesOut();
        });
    runSender();
    assertThat(failureOf(first)).isInstanceOf(NoReplyException.class);
    assertThat(failureOf(second)).isInstanceOf(NotSentException.class);
    assertThat(sent).isEmpty();
  }

  @Test
  void aCallbackSendsWithoutWaitingForRoom() {
    calls = calls(1, 1);
    var both =
        calls
            .send(CHANGE)
            .thenCompose(reply -> CompletableFuture.allOf(calls.send(CHANGE), calls.send(CHANGE)));
    runSender();
    answer(0, "a", false);
    runSender();
    answer(1, "b", false);
    answer(2, "c", false);
    assertThat(both).isCompleted();
  }

  @Test
  void soDoesTheCallbackOfAFailure() {
    calls = calls(1, 1);
    var again =
        calls
            .send(CHANGE)
            .handle((reply, failure) -> List.of(calls.send(CHANGE), calls.send(CHANGE)));
    pass(TIMEOUT);
    assertThat(again.getNow(null)).hasSize(2).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void theWaitForRoomIsNoPartOfTheTimeout() throws Exception {
    calls = calls(1, 100);
    var first = calls.send(CHANGE);
    runSender();
    var sending = blockedSend(CHANGE);
    pass(TIMEOUT);
    var second = sending.call();
    pass(TIMEOUT.minusMillis(1));
    assertThat(first).isCompletedExceptionally();
    assertThat(second).isNotDone();
  }

  @Test
  void requestsTakeUpRoomByTheirSizeUntilTheProducerHasThem() throws Exception {
    calls = calls(10, 1);
    var first = calls.send(CHANGE);
    var sending = blockedSend(CHANGE);
    runNext(background);
    assertThat(List.of(first, sending.call())).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aRefusalOrAMissingTopicIsNotRetried() {
    var denied = calls.send(CHANGE);
    runSender();
    sent.get(0).onRefusal().accept(new TopicAuthorizationException("denied"));
    assertThat(failureOf(denied)).isInstanceOf(TopicAuthorizationException.class);
    whilePreparing.add(
        () -> {
          throw new MissingTopicException("replies", false);
        });
    var missing = calls.send(CHANGE);
    var behind = calls.send(CHANGE);
    runSender();
    assertThat(failureOf(missing))
        .isInstanceOf(MissingTopicException.class)
        .hasMessageContaining("replies does not exist");
    assertThat(failureOf(behind)).isInstanceOf(NotSentException.class);
    assertThat(sent).hasSize(1);
  }

  @Test
  void endingFailsWhatWaitsAndWhatFollows() throws Exception {
    calls = calls(1, 100);
    var waiting = calls.send(CHANGE);
    runSender();
    var blocked = blockedSend(CHANGE);
    var closed = new IllegalStateException("closed");
    calls.end(closed);
    assertThat(List.of(waiting, blocked.call(), calls.send(CHANGE), calls.trySend(CHANGE)))
        .allSatisfy(call -> assertThat(failureOf(call)).isSameAs(closed));
    runSender();
    assertThat(sent).hasSize(1);
  }

  @Test
  void anErrorInTheSenderFailsEveryCallSoThatNoneOvertakes() {
    var both = List.of(calls.send(CHANGE), calls.send(CHANGE));
    whileSending.add(CallsTest::heapRunsOut);
    assertThatThrownBy(this::runSender).isInstanceOf(OutOfMemoryError.class);
    runSender();
    assertThat(sent).isEmpty();
    assertThat(both).allMatch(CompletableFuture::isCompletedExceptionally);
  }

  /** A timer does not run a task again once it has thrown, so no later call would time out. */
  @Test
  void anErrorInTheTimerFailsEveryCall() {
    var both = List.of(calls.send(CHANGE), calls.send(CHANGE));
    whileExplaining.add(() -> {});
    whileExplaining.add(CallsTest::heapRunsOut);
    assertThatThrownBy(() -> pass(TIMEOUT)).isInstanceOf(OutOfMemoryError.class);
    assertThat(both).allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(calls.ended()).hasCauseInstanceOf(OutOfMemoryError.class);
  }
}
