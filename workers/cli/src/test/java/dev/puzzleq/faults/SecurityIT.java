package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.Following;
import dev.puzzleq.client.Grid;
import dev.puzzleq.client.GridEvent;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tools;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** SASL/SCRAM over TLS, each role with exactly the ACLs that {@code puzzleq topics} prints. */
class SecurityIT {
  private static final String SECRET = "hunter2-s3cret";

  @TempDir static Path directory;
  private static Deployment superUser;
  private static String secured;
  private static Path config;
  private static Program worker;

  @BeforeAll
  static void start() throws IOException {
    Path store = directory.resolve("store.p12");
    keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=ip:127.0.0.1");
    secured = "127.0.0.1:" + Broker.freePort();
    Broker broker =
        Broker.single(
            directory,
            Map.of(
                "listeners",
                "SASL_SSL://" + secured,
                "advertised.listeners",
                "SASL_SSL://" + secured,
                "listener.security.protocol.map",
                "SASL_SSL:SASL_SSL",
                "sasl.enabled.mechanisms",
                "SCRAM-SHA-512,PLAIN",
                // For librdkafka, whose SCRAM before 2.6.1 is refused by Kafka 4.
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_client=\""
                    + SECRET
                    + "\";",
                "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                "ssl.keystore.location",
                store.toString(),
                "ssl.keystore.password",
                SECRET,
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:ANONYMOUS"));
    superUser = new Deployment(Map.of("bootstrap.servers", broker.address()), "puzzles");
    superUser.closing(broker).start();
    config =
        Files.writeString(
            directory.resolve("client.properties"),
            """
            security.protocol=SASL_SSL
            sasl.mechanism=SCRAM-SHA-512
            sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username="${env:ROLE}" password="${env:PASSWORD}";
            ssl.truststore.location=%s
            ssl.truststore.password=%s
            """
                .formatted(store, SECRET));
    for (String role : List.of("worker", "client", "operator")) {
      var credential =
          new UserScramCredentialUpsertion(
              role, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), SECRET);
      Failures.await(superUser.admin.alterUserScramCredentials(List.of(credential)).all());
    }
    apply(listedAcls());
    worker = superUser.closing(as("worker", SECRET, "worker", "--instance-id", "w", "--verbose"));
    worker.awaitLog("ready for jobs");
  }

  private static void keytool(String... arguments) {
    var command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(Program.JAVA).resolveSibling("keytool").toString());
    command.addAll(
        List.of("-keystore", directory.resolve("store.p12").toString(), "-storepass", SECRET));
    assertThat(Program.run("", command).status()).isZero();
  }

  private static List<AclBinding> listedAcls() {
    var acls = new ArrayList<AclBinding>();
    for (JsonNode acl : Json.parse(Program.run("", "topics", "--json").out()).get("acls")) {
      var resource =
          new ResourcePattern(
              ResourceType.fromString(acl.get("resource").asString().replace('-', '_')),
              acl.get("name").asString(),
              PatternType.fromString(acl.get("pattern").asString().toUpperCase(Locale.ROOT)));
      for (String operation : acl.get("operations").asString().split(",", -1)) {
        acls.add(
            new AclBinding(
                resource,
                new AccessControlEntry(
                    "User:" + acl.get("role").asString(),
                    "*",
                    AclOperation.fromString(operation.replaceAll("(?<=.)([A-Z])", "_$1")),
                    AclPermissionType.ALLOW)));
      }
    }
    return acls;
  }

  private static void apply(List<AclBinding> acls) {
    Failures.await(superUser.admin.createAcls(acls).all());
    Wait.until(
        "the ACLs apply",
        () ->
            Failures.await(superUser.admin.describeAcls(AclBindingFilter.ANY).values())
                .containsAll(acls));
  }

  private static Program as(String role, String password, String... command) {
    return new Program(
        Program.puzzleq(command),
        Map.of(
            "ROLE",
            role,
            "PASSWORD",
            password,
            "PUZZLEQ_BOOTSTRAP_SERVER",
            secured,
            "PUZZLEQ_COMMAND_CONFIG",
            config.toString()));
  }

  private static Map<String, String> connection(String role) {
    return Map.of(
        "bootstrap.servers",
        secured,
        "security.protocol",
        "SASL_SSL",
        "sasl.mechanism",
        "SCRAM-SHA-512",
        "sasl.jaas.config",
        "org.apache.kafka.common.security.scram.ScramLoginModule required"
            + " username=\"%s\" password=\"%s\";".formatted(role, SECRET),
        "ssl.truststore.location",
        directory.resolve("store.p12").toString(),
        "ssl.truststore.password",
        SECRET);
  }

  @AfterAll
  static void stop() throws Exception {
    superUser.close();
  }

  @Test
  void eachRoleCanDoItsWorkAndNoSecretIsLogged() {
    Program.Result jobs =
        as(
                "client",
                SECRET,
                "submit",
                "--verbose",
                Program.ROOT.resolve("examples/jobs.jsonl").toString())
            .finish();
    assertThat(jobs.status()).as(jobs.err()).isZero();
    assertThat(jobs.out()).hasLineCount(8);
    assertThat(superUser.ask("wallgrid", "bad", "{").at("/error/code").asString())
        .isEqualTo("MALFORMED_JSON");
    assertThat(as("operator", SECRET, "status").finish().out()).contains("Dead letters: 1");
    assertThat(as("operator", SECRET, "grids").finish().out()).contains("castle");
    assertThat(as("operator", SECRET, "topics", "--create").finish().status()).isZero();
    assertThat(worker.err() + jobs.err()).contains("sasl.jaas.config").doesNotContain(SECRET);
  }

  @Test
  void librdkafkaGetsItsRepliesWithTheClientsAcls() {
    String python = Tools.pythonWith("confluent_kafka");
    String withCredentials =
        """
        import runpy, sys
        import confluent_kafka as kafka
        _, example, server, store, secret = sys.argv
        security = {
            "security.protocol": "SASL_SSL", "sasl.mechanism": "PLAIN",
            "sasl.username": "client", "sasl.password": secret, "ssl.ca.location": store}
        producer, consumer = kafka.Producer, kafka.Consumer
        kafka.Producer = lambda config: producer(config | security)
        kafka.Consumer = lambda config: consumer(config | security)
        sys.argv = [example, server]
        runpy.run_path(example)
        """;
    String certificate = directory.resolve("broker.pem").toString();
    keytool("-exportcert", "-rfc", "-file", certificate);
    String example = Program.ROOT.resolve("examples/python.py").toString();
    Program.Result result =
        Program.run(
            "", List.of(python, "-c", withCredentials, example, secured, certificate, SECRET));
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out()).contains("{'rooms': 2}", "'dots': 5");
  }

  @Test
  void aClientCanReadEventsAndCannotForgeOne() throws Exception {
    String events = superUser.topics.events("wallgrid");
    superUser.ask("wallgrid", "followed", "{'op':'create','n':5}");

    try (var client = new Deployment(connection("client"), "puzzles")) {
      client.tail(events).awaitRecord(event -> new String(event.key(), UTF_8).equals("followed"));
      assertThatThrownBy(() -> client.send(new ProducerRecord<>(events, new byte[1])))
          .isInstanceOf(TopicAuthorizationException.class);
    }
  }

  @Test
  void aClientCanFollowAGrid() throws Exception {
    var events = new CopyOnWriteArrayList<GridEvent>();
    try (var kafka = new Deployment(connection("client"), "puzzles")) {
      Grid grid = kafka.closing(kafka.client().build()).grid("watched");
      grid.create(5).join();
      Following following = kafka.closing(grid.follow(events::add));
      grid.remove(2, 2).join();

      Wait.until("two events", () -> events.size() == 2 || following.ended().isDone());
      assertThat(following.ended()).isNotDone();
      assertThat(events)
          .hasExactlyElementsOfTypes(GridEvent.Snapshot.class, GridEvent.Removed.class);
    }
  }

  /** As SmallRye's KafkaRequestReply does: it subscribes in a group, and commits what it reads. */
  @Test
  void aClientGetsItsRepliesOnSmallRyesDefaultTopic() throws Exception {
    String replies =
        superUser.createTopic(superUser.topics.requests("dice") + "-replies", 1, Map.of());
    var settings = new HashMap<String, Object>(connection("client"));
    settings.putAll(Map.of("group.id", "puzzles.callers.app-1", "auto.offset.reset", "earliest"));

    try (var client = new Deployment(connection("client"), "puzzles");
        var reader =
            new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      var job = client.job("dice", null, null, "{'route':'3X-Y'}");
      job.headers().add(HeaderNames.SMALLRYE_REPLY_TOPIC, replies.getBytes(UTF_8));
      client.send(job);
      reader.subscribe(List.of(replies));

      var read =
          Wait.forCondition("a reply")
              .until(() -> reader.poll(Duration.ofMillis(100)), records -> !records.isEmpty());
      reader.commitSync();
      assertThat(read.iterator().next().value()).contains("\"dots\":5");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"worker", "operator"})
  void theStateTopicAloneMayBeReconfigured(String role) throws Exception {
    try (var kafka = new Deployment(connection(role), "puzzles")) {
      kafka.configure(kafka.topics.state("wallgrid"), "cleanup.policy", "compact");

      assertThatThrownBy(
              () -> kafka.configure(kafka.topics.requests("wallgrid"), "cleanup.policy", "delete"))
          .isInstanceOf(TopicAuthorizationException.class);
    }
  }

  @Test
  void aClientCannotReadTheState() {
    Program.Result refused = as("client", SECRET, "grids").finish();
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("an ACL is missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"worker", "status"})
  void wrongCredentialsGiveAClearError(String command) {
    Program.Result refused = as("worker", "wrong-" + SECRET, command).finish();
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("authentication failed").doesNotContain(SECRET, "\tat ");
  }

  @ParameterizedTest
  @EnumSource(
      value = AclOperation.class,
      names = {"WRITE", "ALL"})
  void aDeniedReplyTopicIsRefusedAndTheJobChangesNothing(AclOperation denied) {
    String topic = superUser.createTopic("puzzles.replies." + denied, 1, Map.of());
    apply(
        List.of(
            new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                new AccessControlEntry("User:worker", "*", denied, AclPermissionType.DENY))));
    var job = superUser.job("wallgrid", null, topic, "{'op':'create','n':5}");
    job.headers().add(HeaderNames.REPLY_TOPIC, topic.getBytes(UTF_8));
    assertThat(superUser.ask(job).at("/error/code").asString()).isEqualTo("REPLY_TOPIC_REFUSED");
    assertThat(superUser.ask("wallgrid", topic, "{'op':'count'}").at("/error/code").asString())
        .isEqualTo("NOT_FOUND");
  }
}
