package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

/** The client's logic, with a clock and a sender thread that the test moves by hand. */
class CallsTest implements Transport {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Job CHANGE = job("tower", CallOptions.NONE);

  @SuppressWarnings("ArrayRecordComponent")
  private record Sent(Job job, byte[] correlationId, Consumer<Exception> onFailure) {
    byte[] idempotencyKey() {
      return job.options().headers().get(HeaderNames.IDEMPOTENCY_KEY);
    }
  }

  private final List<Sent> sent = new ArrayList<>();
  private final Queue<Runnable> background = new ArrayDeque<>();
  private long now;
  private final PendingJobs pending = new PendingJobs(() -> now);
  private Runnable whilePreparing = () -> {};
  private Calls calls = calls(10, 0);

  @Override
  public int prepare(String puzzle) {
    whilePreparing.run();
    return 0;
  }

  @Override
  public void send(Job job, int partition, byte[] correlationId, Consumer<Exception> onFailure) {
    sent.add(new Sent(job, correlationId, onFailure));
  }

  @Override
  public RuntimeException explainTimeout(String puzzle, boolean wasSent) {
    return wasSent ? new NoReplyException("late", null) : new NotSentException("unsent", null);
  }

  private static Job job(String key, CallOptions options) {
    return new Job("wallgrid", key == null ? null : key.getBytes(UTF_8), new byte[1], options);
  }

  private Calls calls(int maxInFlight, int retries) {
    var settings = new Calls.Settings(TIMEOUT, maxInFlight, retries);
    return new Calls(this, pending, settings, puzzle -> background::add);
  }

  private void runSender() {
    while (!background.isEmpty()) {
      background.remove().run();
    }
  }

  private void pass(Duration time) {
    now += time.toNanos();
    calls.failOverdue();
  }

  private void answer(int attempt, String value, boolean replayed) {
    pending.complete(
        sent.get(attempt).correlationId(), new Reply<>(value.getBytes(UTF_8), replayed));
  }

  private static Throwable failureOf(CompletableFuture<?> call) {
    return call.handle((reply, failure) -> failure).getNow(null);
  }

  @Test
  void eachCallGetsItsOwnReplyInAnyOrder() {
    var first = calls.send(CHANGE);
    var second = calls.send(CHANGE);
    pending.complete(new byte[24], new Reply<>(new byte[0], false));
    answer(1, "b", true);
    assertThat(first).isNotDone();
    answer(0, "a", false);
    assertThat(first.getNow(null).value()).asString().isEqualTo("a");
    assertThat(second.getNow(null).replayed()).isTrue();
  }

  @Test
  void aJobThatWasSentTimesOutAsOneThatMayHaveRun() {
    var call = calls.send(CHANGE);
    pass(TIMEOUT.minusMillis(1));
    assertThat(call).isNotDone();
    pass(Duration.ofMillis(1));
    assertThat(failureOf(call)).isExactlyInstanceOf(NoReplyException.class);
    assertThat(sent.get(0).idempotencyKey()).isNull();
  }

  @Test
  void tryingTouchesKafkaOnlyOnTheSenderThreadAndRefusesAtOnceWhenFull() {
    calls = calls(1, 0);
    var first = calls.trySend(CHANGE);
    assertThat(sent).isEmpty();
    assertThat(failureOf(calls.trySend(CHANGE))).isInstanceOf(NotSentException.class);
    runSender();
    assertThat(sent).hasSize(1);
    assertThat(first).isNotDone();
  }

  @Test
  void aJobReportedAsNotSentIsNeverSentAfterwards() {
    var preparing = calls.trySend(CHANGE);
    var queued = calls.trySend(CHANGE);
    whilePreparing = () -> pass(TIMEOUT);
    runSender();
    assertThat(failureOf(preparing)).isInstanceOf(NotSentException.class);
    assertThat(failureOf(queued)).isInstanceOf(NotSentException.class);
    assertThat(sent).isEmpty();
  }

  @Test
  void kafkasTimeoutMeansNotSentOnlyBeforeTheProducerHasTheJob() {
    var handedOver = calls.send(CHANGE);
    sent.get(0).onFailure().accept(new TimeoutException("expired"));
    assertThat(failureOf(handedOver)).isExactlyInstanceOf(NoReplyException.class);
    whilePreparing =
        () -> {
          throw new TimeoutException("no metadata");
        };
    assertThat(failureOf(calls.send(CHANGE))).isInstanceOf(NotSentException.class);
  }

  @Test
  void aCallbackCanSendTheNextJobInThePlaceOfItsOwn() {
    calls = calls(1, 0);
    var second = calls.send(CHANGE).thenCompose(reply -> calls.trySend(CHANGE));
    answer(0, "a", false);
    runSender();
    answer(1, "b", false);
    assertThat(second.getNow(null).value()).asString().isEqualTo("b");
  }

  @Test
  void aRetryHasTheSameIdempotencyKeyAndOnlyItsOwnReplyCounts() {
    calls = calls(1, 1);
    var call = calls.send(CHANGE);
    pass(TIMEOUT);
    runSender();
    assertThat(sent.get(1).idempotencyKey()).isNotEmpty().isEqualTo(sent.get(0).idempotencyKey());
    answer(0, "late", false);
    assertThat(call).isNotDone();
    answer(1, "again", true);
    assertThat(call.getNow(null).replayed()).isTrue();
  }

  @Test
  void eachChangeGetsAKeyOfItsOwnUnlessItHasOneOrNeedsNone() {
    calls = calls(10, 1);
    for (Job job :
        List.of(
            CHANGE,
            CHANGE,
            job("tower", CallOptions.NONE.withIdempotencyKey("mine")),
            job(null, CallOptions.NONE))) {
      assertThat(calls.send(job)).isNotDone();
    }
    assertThat(sent.get(0).idempotencyKey()).isNotEqualTo(sent.get(1).idempotencyKey());
    assertThat(sent.get(2).idempotencyKey()).asString().isEqualTo("mine");
    assertThat(sent.get(3).idempotencyKey()).isNull();
  }

  @Test
  void retriesRunOutAndAnUnsentRetryDoesNotHideThatTheFirstAttemptWasSent() {
    calls = calls(1, 2);
    var call = calls.send(CHANGE);
    pass(TIMEOUT);
    pass(TIMEOUT);
    assertThat(call).isNotDone();
    pass(TIMEOUT);
    runSender();
    assertThat(failureOf(call)).isExactlyInstanceOf(NoReplyException.class);
    assertThat(sent).hasSize(1);
  }

  @Test
  void aRefusalOrAMissingTopicIsNotRetried() {
    calls = calls(1, 3);
    var denied = calls.send(CHANGE);
    sent.get(0).onFailure().accept(new TopicAuthorizationException("denied"));
    assertThat(failureOf(denied)).isInstanceOf(TopicAuthorizationException.class);
    whilePreparing =
        () -> {
          throw new MissingTopicException("replies", false);
        };
    assertThat(failureOf(calls.send(CHANGE)))
        .isInstanceOf(MissingTopicException.class)
        .hasMessageContaining("replies does not exist");
    assertThat(background).isEmpty();
  }

  @Test
  void endingFailsWhatWaitsAndWhatFollows() {
    calls = calls(10, 3);
    var waiting = calls.send(CHANGE);
    var closed = new IllegalStateException("closed");
    pending.end(closed);
    assertThat(failureOf(waiting)).isSameAs(closed);
    assertThat(failureOf(calls.send(CHANGE))).isSameAs(closed);
    assertThat(sent).hasSize(1);
  }
}
