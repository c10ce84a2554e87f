package dev.puzzleq.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.gateway.server.CallerEndPoint;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/** Writes whole responses without blocking, with the headers that their status calls for. */
final class Responder {
  private static final Duration DISCARD_LIMIT = Duration.ofSeconds(5);

  /** Enough to reach the end of a small body that came with its headers. */
  private static final int CHUNKS_TO_SKIP = 3;

  private final Transfers transfers;

  Responder(Transfers transfers) {
    this.transfers = transfers;
  }

  void send(Response response, int status, byte[] json, Callback done) {
    send(response, status, "application/json", json, done);
  }

  void send(Response response, int status, String type, byte[] content, Callback done) {
    Request request = response.getRequest();
    response.setStatus(status);
    HttpFields.Mutable headers = response.getHeaders();
    headers.put(HttpHeader.CONTENT_TYPE, type).put("X-Content-Type-Options", "nosniff");
    if (status == HttpStatus.UNAUTHORIZED_401) {
      headers.put(HttpHeader.WWW_AUTHENTICATE, "Bearer realm=\"puzzleq\"");
    } else if (status == HttpStatus.SERVICE_UNAVAILABLE_503) {
      headers.put(HttpHeader.RETRY_AFTER, "1");
    }
    byte[] body = Gzip.ifWanted(content, request.getHeaders(), headers);
    CallerEndPoint connection = CallerEndPoint.of(request);
    connection.restartIdleClock();
    Callback written = done;
    if (hasUnreadBody(request)) {
      headers.put(HttpFields.CONNECTION_CLOSE);
      written = Callback.from(() -> discardBody(request, connection, done), done::failed);
    }
    var givenUp = new CompletableFuture<Boolean>();
    Transfers.Transfer download = () -> givenUp.complete(true);
    transfers.hold(download, body.length);
    response.write(
        true, ByteBuffer.wrap(body), Callback.from(() -> transfers.release(download), written));
    // Not before the write, which usually sends it all: a busy thread is not a stalled caller.
    var unused = givenUp.thenRun(connection::close);
  }

  void refuse(Response response, Refusal refusal, Callback done) {
    send(response, refusal.status(), refusal.toJson(null, null), done);
  }

  /** Gives the reply's shape to the errors that Jetty finds before any route is asked. */
  boolean explainJettyError(Request request, Response response, Callback done) {
    int status = response.getStatus();
    Object said =
        requireNonNullElse(
            request.getAttribute(ErrorHandler.ERROR_MESSAGE), HttpStatus.getMessage(status));
    Refusal refusal =
        switch (status) {
          case 500 -> Refusal.of(ErrorCode.INTERNAL, "the gateway failed: " + said);
          case 503 -> Refusal.notSent("the gateway is stopping");
          case 414, 431 -> new Refusal(status, ErrorCode.LIMIT_EXCEEDED.name(), said.toString());
          default ->
              new Refusal(
                  status,
                  "BAD_REQUEST",
                  "the request line or a header is malformed (%s); a key must be percent-encoded, and cannot hold %%00"
                      .formatted(said));
        };
    refuse(response, refusal, done);
    return true;
  }

  private static boolean hasUnreadBody(Request request) {
    for (int i = 0; i < CHUNKS_TO_SKIP; i++) {
      Content.Chunk chunk = request.read();
      if (chunk == null || Content.Chunk.isFailure(chunk)) {
        return true;
      }
      chunk.release();
      if (chunk.isLast()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Drops what a refused caller still sends, for a few seconds at most. Many clients read nothing
   * until they have sent everything, so closing at once would show them a broken pipe and not the
   * refusal.
   */
  private static void discardBody(Request request, EndPoint connection, Callback done) {
    Scheduler.Task cutOff =
        request.getComponents().getScheduler().schedule(connection::close, DISCARD_LIMIT);
    Content.Source.consumeAll(
        request,
        Callback.from(
            () -> {
              cutOff.cancel();
              done.succeeded();
            }));
  }
}
