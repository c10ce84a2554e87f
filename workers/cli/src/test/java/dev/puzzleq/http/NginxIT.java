package dev.puzzleq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.EventSource;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tools;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code deploy/nginx.conf} in a real nginx, with nothing changed but the gateway's port. */
class NginxIT {
  private static final String RECIPES_GATEWAY = "http://127.0.0.1:8080";
  private static final String GRIDS = "/v1/wallgrid/";

  /** One process, which leaves no child behind. The site has settings that the recipe must beat. */
  private static final String SITE =
      """
      daemon off;
      master_process off;
      pid nginx.pid;
      error_log stderr;
      events {}
      http {
        access_log off;
        client_body_temp_path body;
        proxy_temp_path proxy;
        fastcgi_temp_path fastcgi;
        uwsgi_temp_path uwsgi;
        scgi_temp_path scgi;
        client_max_body_size 1k;
        proxy_read_timeout 5s;
        server {
          listen 127.0.0.1:%d;
          location / { return 410; }
          location ~ \\.(js|css|html)$ { return 410; }
          include recipe.conf;
        }
      }
      """;

  @TempDir static Path prefix;
  private static Deployment kafka;
  private static PuzzleClient client;
  private static Caller direct;
  private static Caller proxied;
  private static int port;

  @BeforeAll
  static void start() throws IOException {
    String nginx = Tools.installed("-v", "nginx", "/usr/sbin/nginx");
    kafka = new Deployment();
    Program gateway =
        kafka.closing(Program.start(kafka.arguments("gateway", "--http-port=0", "--timeout=180")));
    client = kafka.startWorkers().client();
    direct = new Caller(gateway);
    direct.awaitReady();

    String recipe = Files.readString(Program.ROOT.resolve("deploy/nginx.conf"));
    assertThat(recipe).containsOnlyOnce(RECIPES_GATEWAY);
    Files.writeString(prefix.resolve("recipe.conf"), recipe.replace(RECIPES_GATEWAY, direct.url()));
    try (var free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path site = Files.writeString(prefix.resolve("nginx.conf"), SITE.formatted(port));
    Program proxy =
        kafka.closing(
            new Program(
                List.of(nginx, "-e", "stderr", "-p", prefix + "/", "-c", site.toString()),
                Map.of()));
    // It writes this file once its port is open.
    Wait.until("nginx starts", () -> !proxy.isAlive() || Files.exists(prefix.resolve("nginx.pid")));
    assertThat(proxy.isAlive()).as(proxy.err()).isTrue();
    proxied = new Caller(origin() + "/puzzleq");
  }

  @AfterAll
  static void stop() throws Exception {
    if (kafka != null) {
      kafka.close();
    }
  }

  private static String origin() {
    return "http://127.0.0.1:" + port;
  }

  private static String pathOf(String key) {
    return GRIDS + URLEncoder.encode(key, UTF_8).replace("+", "%20");
  }

  /** The status of a POST whose target is sent exactly as it is given. */
  private static int postRaw(String target, String json) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String request =
          "POST %s HTTP/1.0\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
              .formatted(target, json.length(), Json.quoted(json));
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8), 9, 12, 10);
    }
  }

  /** The keys of all the wallgrid jobs that have reached Kafka. */
  private static List<String> keysSent() {
    return kafka.tail(kafka.topics.requests("wallgrid")).all().stream()
        .map(job -> job.key() == null ? "" : new String(job.key(), UTF_8))
        .toList();
  }

  @Test
  void theLargestJobRuns() {
    String job = "{'route':'X'}";
    assertThat(proxied.outcome("/v1/dice", job + " ".repeat(900_000 - job.length())))
        .isEqualTo("200");
    assertThat(proxied.outcome("/v1/dice", " ".repeat(900_001))).isEqualTo("413 LIMIT_EXCEEDED");
  }

  @Test
  void anIdempotencyKeyArrives() {
    String create = Json.quoted("{'op':'create','n':5}");
    var first = proxied.post(GRIDS + "once", create, "Idempotency-Key", "k");
    var again = proxied.post(GRIDS + "once", create, "Idempotency-Key", "k");

    assertThat(again.body()).isEqualTo(first.body()).contains("\"ok\"");
    assertThat(again.headers().firstValue("Idempotent-Replayed")).hasValue("true");
  }

  @Test
  void aConditionInTheQueryStillReachesTheGatewayAndIsRefused() {
    assertThat(proxied.outcome(GRIDS + "once?ifVersion=1", "{'op':'delete'}"))
        .isEqualTo("400 BAD_REQUEST");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/hall",
        "hall/",
        "a//b",
        "a/../hall",
        "./hall",
        "../../x",
        "../dice",
        ".",
        "..",
        "a?b",
        "a#b",
        "%2F",
        "%",
        "a;b",
        "a b",
        " hall ",
        "a+b",
        "żółw😀",
        "hall/events",
        "events",
        "a\\b",
        "a\r\nb",
        "$uri",
        "hall.js",
        "/puzzleq/"
      })
  void anAwkwardKeyReachesItself(String key) throws IOException {
    JsonNode created = proxied.ok(pathOf(key), "{'op':'create','n':5}");
    long version = client.grid(key).send(new Wallgrid.Count()).join().version();
    assertThat(created.get("version").asLong()).isEqualTo(version);

    try (EventSource stream = proxied.follow(pathOf(key))) {
      assertThat(stream.next().get("version").asLong()).isEqualTo(version);
      client.grid(key).by(key).delete().join();
      assertThat(stream.next().get("by").asString()).isEqualTo(key);
    }
  }

  /** nginx picks the location by the tidied path, which for some of these is outside the prefix. */
  @ParameterizedTest
  @CsvSource({
    "/puzzleq/v1/wallgrid/..%2F..%2F..%2Fhall, 410",
    "/puzzleq/v1/wallgrid/..%2F..%2F..%2F..%2Fhall, 400",
    "/puzzleq/v1/wallgrid/hall%00, 400",
    "/puzzleq/v1/wallgrid//hall, 404",
    "/puzzleq/v1/wallgrid/hall/, 404",
    "/puzzleq/v1/wallgrid/a/../hall, 404",
    "/puzzleq/v1/wallgrid/hall/events, 405",
    "/puzzleq//v1/wallgrid/hall, 404",
    "//puzzleq/v1/wallgrid/hall, 400",
    "/%70uzzleq/v1/wallgrid/hall, 400",
    "/puzzleq%2Fv1/wallgrid/hall, 400",
    "/other/../puzzleq/v1/wallgrid/hall, 400",
    "/other%2F..%2Fpuzzleq/v1/wallgrid/hall, 400"
  })
  void aPathThatCannotBePassedOnSendsNoJob(String target, int status) throws IOException {
    int before = keysSent().size();

    assertThat(postRaw(target, "{'op':'delete'}")).isEqualTo(status);

    assertThat(keysSent()).hasSize(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"c;d", "c+d", "żuk", "c:d@e"})
  void aKeyThatIsNotEncodedReachesItself(String key) throws IOException {
    assertThat(postRaw("/puzzleq" + GRIDS + key, "{'op':'create','n':7}")).isEqualTo(200);
    assertThat(client.grid(key).show().join().n()).isEqualTo(7);
  }

  @Test
  void aStreamsHeadersAndEachOfItsEventsAreNotHeldBack() throws IOException {
    String present = proxied.ok(GRIDS + "live", "{'op':'create','n':9}").get("version").toString();

    try (EventSource stream = proxied.follow(GRIDS + "live", "Last-Event-ID", present)) {
      assertThat(stream.headers().firstValue("Content-Type")).hasValue("text/event-stream");
      for (int x = 2; x < 5; x++) {
        client.grid("live").remove(x, 2).join();
        assertThat(stream.next().get("cells")).isEqualTo(Json.of("[[" + x + ",2]]"));
      }
    }
    Wait.until(
        "the gateway sees the hang-up", () -> direct.metric("puzzleq_gateway_followers") == 0);
  }

  @Test
  @Tag("ci")
  void aQuietStreamGetsAComment() throws IOException {
    client.grid("quiet").create(5).join();

    try (EventSource stream = proxied.follow(GRIDS + "quiet")) {
      stream.next();
      Wait.until("a comment", () -> stream.hasComment() || stream.hasEnded());
      client.grid("quiet").delete().join();
      assertThat(stream.next().get("op").asString()).isEqualTo("delete");
    }
  }

  @Test
  void thePageAndItsFilesAreUnderThePrefix() {
    HttpResponse<String> page = proxied.get("/");

    assertThat(page.statusCode()).isEqualTo(200);
    assertThat(page.body()).isEqualTo(direct.get("/").body());
    assertThat(page.headers().firstValue("Content-Security-Policy")).isPresent();
    assertThat(proxied.get("/page/index.html").body()).isEqualTo(page.body());
    assertThat(Pattern.compile("(?:src|href)=\"([^\"#]+)\"").matcher(page.body()).results())
        .allSatisfy(
            link -> {
              String url = page.uri().resolve(link.group(1)).toString();
              assertThat(url).startsWith(proxied.url() + "/");
              assertThat(proxied.get(url.substring(proxied.url().length())).statusCode())
                  .as(url)
                  .isEqualTo(200);
            });
  }

  @Test
  void thePrefixWithoutItsSlashLeadsToThePage() {
    HttpResponse<String> moved = proxied.get("?grid=hall");

    assertThat(moved.statusCode()).isEqualTo(301);
    assertThat(moved.headers().firstValue("Location")).hasValue("/puzzleq/?grid=hall");
  }

  @Test
  void thePagesOwnOriginMayCallAndNoOther() throws IOException {
    proxied.ok(GRIDS + "own", "{'op':'create','n':5}", "Origin", origin());

    try (EventSource own = proxied.follow(GRIDS + "own", "Origin", origin())) {
      assertThat(own.status()).isEqualTo(200);
    }
    for (String other : List.of("https://other.example", direct.url())) {
      assertThat(proxied.outcome(GRIDS + "own", "{'op':'delete'}", "Origin", other))
          .isEqualTo("403 FORBIDDEN");
      assertThat(proxied.follow(GRIDS + "own", "Origin", other).refusal())
          .isEqualTo("403 FORBIDDEN");
    }
  }

  @Test
  void theDocumentsServerIsThePrefix() {
    HttpResponse<String> document = proxied.get("/openapi.json");
    String server = Json.parse(document.body()).at("/servers/0/url").asString();

    assertThat(document.uri().resolve(server)).isEqualTo(URI.create(proxied.url() + "/"));
  }
}
