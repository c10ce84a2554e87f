package dev.puzzleq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.puzzleq.testing.EventSource;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls one gateway with the JDK's HTTP client. */
final class Caller {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private final HttpClient http = HttpClient.newHttpClient();
  private final Map<String, Schema> schemas = new HashMap<>();
  private final String url;
  private final JsonNode document;

  Caller(Program gateway) {
    this(Integer.parseInt(gateway.awaitLog("gateway on http://127.0.0.1:(\\d+)\\s").group(1)));
  }

  Caller(int port) {
    this("http://127.0.0.1:" + port);
  }

  /** The address may end in a proxy's prefix. */
  Caller(String url) {
    this.url = url;
    document = Json.parse(get("/openapi.json").body());
  }

  String url() {
    return url;
  }

  void awaitReady() {
    Wait.until("the gateway is ready", () -> get("/health/ready").statusCode() == 200);
  }

  HttpResponse<String> get(String path) {
    return http.sendAsync(to(path).build(), BodyHandlers.ofString()).join();
  }

  /** Opens the events of the key at this path. */
  EventSource follow(String path, String... headers) {
    return new EventSource(url + path + "/events", headers);
  }

  /** The sum of the series with this name. */
  long metric(String name) {
    return (long)
        Pattern.compile("(?m)^" + name + "(?:\\{.*})? (.+)$")
            .matcher(get("/metrics").body())
            .results()
            .mapToDouble(series -> Double.parseDouble(series.group(1)))
            .sum();
  }

  /** Streams the body, so that many calls can share one array. */
  <T> CompletableFuture<HttpResponse<T>> start(
      String path, byte[] body, HttpResponse.BodyHandler<T> handler, String... headers) {
    var stream = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body));
    HttpRequest.Builder request = to(path).POST(BodyPublishers.fromPublisher(stream, body.length));
    return http.sendAsync(
        (headers.length == 0 ? request : request.headers(headers)).build(), handler);
  }

  /** Makes a call, and checks its response against the gateway's own OpenAPI document. */
  HttpResponse<String> post(String path, String body, String... headers) {
    var response = start(path, body.getBytes(UTF_8), BodyHandlers.ofString(), headers).join();
    String route = path.replaceFirst("(/v1/\\w+)/.+", "$1/{key}").replace("/", "~1");
    Schema schema =
        schemas.computeIfAbsent(
            "/paths/" + route + "/post/responses/" + response.statusCode(), this::schemaOf);
    assertThat(schema.validate(Json.parse(response.body()))).as(response.body()).isEmpty();
    return response;
  }

  /** For example {@code 404 NOT_FOUND}. The JSON may have single quotes. */
  String outcome(String path, String json, String... headers) {
    HttpResponse<String> response = post(path, Json.quoted(json), headers);
    String code = Json.parse(response.body()).at("/error/code").asString("");
    return (response.statusCode() + " " + code).strip();
  }

  /** The reply to a call that has to succeed. The JSON may have single quotes. */
  JsonNode ok(String path, String json, String... headers) {
    HttpResponse<String> response = post(path, Json.quoted(json), headers);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body());
  }

  private Schema schemaOf(String response) {
    var schema =
        (ObjectNode) document.requiredAt(response + "/content/application~1json/schema").deepCopy();
    return SCHEMAS.getSchema(schema.set("components", document.get("components")));
  }

  private HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofMinutes(4));
  }
}
