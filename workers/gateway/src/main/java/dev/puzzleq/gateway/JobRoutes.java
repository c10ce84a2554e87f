package dev.puzzleq.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.gateway.openapi.ServedPuzzle;
import dev.puzzleq.gateway.server.CallerEndPoint;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Serves {@code /v1}: checks a call, reads its body, sends the job and writes the reply, or opens a
 * stream of events. No step blocks, so a call that waits holds no thread.
 */
record JobRoutes(
    GatewaySettings settings,
    Browsers browsers,
    Streams streams,
    Transfers transfers,
    Admission admission,
    Jobs jobs,
    Responder responder,
    MeterRegistry metrics) {
  private static final Duration[] BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 1000, 2500, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  @SuppressWarnings("FutureReturnValueIgnored") // the last stage answers every failure
  void handle(Request request, Response response, Callback done) {
    var call = new Call(request, response, done);
    // The wait for a reply has its own timeout, which may be longer than the connection's.
    request.addIdleTimeoutListener(timeout -> false);
    try {
      call.start().exceptionally(call::refuse);
    } catch (Refusal refusal) {
      call.refuse(refusal);
    }
  }

  private final class Call {
    private final Request request;
    private final Response response;
    private final Callback done;
    private final long startedAt = System.nanoTime();
    private @Nullable String puzzle;
    private @Nullable Id id;
    private @Nullable HttpTerms terms;

    Call(Request request, Response response, Callback done) {
      this.request = request;
      this.response = response;
      this.done = done;
    }

    CompletableFuture<Void> start() {
      browsers.refuseStrangers(request.getHeaders(), Request.getServerName(request));
      Access access = Access.of(request.getHeaders(), settings.tokens());
      Target target = Target.of(request.getHttpURI().getPath(), settings.puzzles());
      puzzle = target.puzzle().name();
      byte[] key = target.key();
      access.requireReach(key);
      if (target.events()) {
        return follow(target.puzzle(), key);
      }
      requireMethod("POST", "use POST, with the request as the body");
      Conditions.refuseOutsideBody(request);
      Map<String, byte[]> headers = JobHeaders.from(request.getHeaders());
      if (!access.mayChange(key)) {
        // Only the worker knows whether a request would change anything.
        headers.put(HeaderNames.READ_ONLY, new byte[0]);
        // That header voids this one. A worker too old to know it refuses an empty key instead.
        headers.put(HeaderNames.IDEMPOTENCY_KEY, new byte[0]);
      }
      return Upload.read(request, transfers, admission)
          .thenCompose(body -> send(target.puzzle(), key, body, headers))
          .thenAccept(this::answer);
    }

    private void requireMethod(String method, String advice) {
      if (!request.getMethod().equals(method)) {
        response.getHeaders().put(HttpHeader.ALLOW, method);
        throw new Refusal(405, "METHOD_NOT_ALLOWED", advice);
      }
    }

    private CompletableFuture<Void> follow(ServedPuzzle served, byte @Nullable [] key) {
      browsers.refuseStrangersStream(request.getHeaders(), Request.getServerName(request));
      requireMethod("GET", "use GET to follow a key; in a key, write a slash as %2F");
      if (key == null || !served.isKeyed()) {
        throw Refusal.of(ErrorCode.NOT_FOUND, "only a key of a keyed puzzle has events");
      } else if (key.length > Limits.KEY_BYTES) {
        throw Refusal.of(
            ErrorCode.LIMIT_EXCEEDED, "the key has over " + Limits.KEY_BYTES + " bytes");
      }
      String last = String.valueOf(request.getHeaders().get("Last-Event-ID"));
      long version = last.matches("\\d{1,18}") ? Long.parseLong(last) : 0;
      return streams.serve(
          response, done, listener -> jobs.follow(served.name(), key, version, listener));
    }

    /** The place is given back before the response, since the caller may call again at once. */
    private CompletableFuture<Reply<byte[]>> send(
        ServedPuzzle served, byte @Nullable [] key, byte[] body, Map<String, byte[]> headers) {
      String to = served.name();
      id = JsonIn.skim(body, served.requestFields()).id();
      terms = new HttpTerms(to, body, headers.containsKey(HeaderNames.IDEMPOTENCY_KEY));
      int size = body.length;
      admission.enter(to, size);
      CompletableFuture<Reply<byte[]>> job = jobs.send(to, key, body, headers);
      CallerEndPoint caller = CallerEndPoint.of(request);
      caller.watchForHangUp(job);
      return job.whenComplete(
          (reply, failure) -> {
            caller.stopWatching();
            admission.leave(to, size);
          });
    }

    void answer(Reply<byte[]> reply) {
      if (reply.replayed()) {
        response.getHeaders().put("Idempotent-Replayed", "true");
      }
      JsonIn json = JsonIn.read(reply.value());
      Value fields = json.root();
      if (!fields.has("error")) {
        respond(200, reply.value());
        return;
      }
      JobError error = JobError.read(fields.get("error"));
      JobError reworded = requireNonNull(terms).reword(error);
      respond(
          terms.status(error),
          reworded.equals(error) ? reply.value() : Envelope.error(json.id(), puzzle, reworded));
    }

    @Nullable Void refuse(Throwable failure) {
      Refusal refusal =
          Failures.has(failure, CancellationException.class)
              ? Refusal.hungUp()
              : Failures.find(failure, Refusal.class).orElseGet(() -> unforeseen(failure));
      respond(refusal.status(), refusal.toJson(id, puzzle));
      return null;
    }

    private void respond(int status, byte[] json) {
      Timer.builder("puzzleq.gateway.call")
          .description("Calls to /v1, from their headers to their response")
          .tags("puzzle", requireNonNullElse(puzzle, "none"), "status", String.valueOf(status))
          .serviceLevelObjectives(BUCKETS)
          .register(metrics)
          .record(Duration.ofNanos(System.nanoTime() - startedAt));
      responder.send(response, status, json, done);
    }
  }

  private static Refusal unforeseen(Throwable failure) {
    LoggerFactory.getLogger(JobRoutes.class).error("a call failed", failure);
    return Refusal.of(ErrorCode.INTERNAL, "the gateway failed; its log says why");
  }
}
