package dev.puzzleq.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** Reads a stream of server-sent events in the background, and never connects again. */
public final class EventSource implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final CompletableFuture<HttpResponse<InputStream>> response;
  private final CompletableFuture<Void> end;
  private final List<String> lines = Collections.synchronizedList(new ArrayList<>());
  private final List<JsonNode> events = new ArrayList<>();
  private int linesParsed;
  private int eventsTaken;

  /** Returns at once. The headers are names and values in turn. */
  public EventSource(String url, String... headers) {
    var request = HttpRequest.newBuilder(URI.create(url));
    response =
        HTTP.sendAsync(
            (headers.length == 0 ? request : request.headers(headers)).build(),
            BodyHandlers.ofInputStream());
    end = response.thenAcceptAsync(this::read, task -> new Thread(task, "event-source").start());
  }

  private void read(HttpResponse<InputStream> from) {
    new BufferedReader(new InputStreamReader(from.body(), UTF_8)).lines().forEach(lines::add);
  }

  public int status() {
    return head().statusCode();
  }

  public HttpHeaders headers() {
    return head().headers();
  }

  private HttpResponse<InputStream> head() {
    Wait.until("the stream's headers", response::isDone);
    return response.join();
  }

  /** For example {@code 404 NOT_FOUND}. */
  public String refusal() {
    assertThat(status()).isNotEqualTo(200);
    awaitEnd();
    return status() + " " + Json.parse(String.join("", lines)).at("/error/code").asString();
  }

  /**
   * All events so far. Each must be an id that is its version, one line of data and a blank one.
   */
  public List<JsonNode> events() {
    assertThat(status()).as("%s", lines).isEqualTo(200);
    while (lines.size() >= linesParsed + 3) {
      if (isComment(lines.get(linesParsed))) {
        linesParsed += 2;
        continue;
      }
      assertThat(lines.get(linesParsed + 1)).startsWith("data: ");
      JsonNode event = Json.parse(lines.get(linesParsed + 1).substring("data: ".length()));
      assertThat(lines.get(linesParsed)).isEqualTo("id: " + event.get("version"));
      assertThat(lines.get(linesParsed + 2)).isEmpty();
      events.add(event);
      linesParsed += 3;
    }
    return events;
  }

  /** Waits for the first event that this has not returned yet. */
  public JsonNode next() {
    Wait.until("an event", () -> hasEnded() || events().size() > eventsTaken);
    assertThat(events()).as("the events of a stream that ended").hasSizeGreaterThan(eventsTaken);
    return events.get(eventsTaken++);
  }

  public boolean hasComment() {
    return List.copyOf(lines).stream().anyMatch(EventSource::isComment);
  }

  private static boolean isComment(String line) {
    return line.startsWith(":");
  }

  public boolean hasEnded() {
    return end.isDone();
  }

  /** Throws if the connection broke instead. */
  public void awaitEnd() {
    Wait.until("the stream ends", this::hasEnded);
    end.join();
  }

  @Override
  public void close() throws IOException {
    if (!response.cancel(true) && !response.isCompletedExceptionally()) {
      response.join().body().close();
    }
  }
}
