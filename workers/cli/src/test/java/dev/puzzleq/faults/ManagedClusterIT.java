package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.ManyShows;
import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagedClusterIT {
  private static Broker broker;

  /** Refuses settings as managed clusters do. A topic's prefix chooses the rule. */
  public static final class Policy implements CreateTopicPolicy {
    @Override
    public void validate(CreateTopicPolicy.RequestMetadata topic) {
      Map<String, String> settings = topic.configs();
      boolean allowed =
          switch (topic.topic().replaceFirst("\\..*", "")) {
            case "large-segments" ->
                Long.parseLong(settings.getOrDefault("segment.bytes", "52428800")) >= 52_428_800;
            case "few-settings" -> Set.of("cleanup.policy").containsAll(settings.keySet());
            case "no-compaction" -> !settings.containsValue("compact");
            default -> true;
          };
      if (!allowed) {
        throw new PolicyViolationException("not on this plan");
      }
    }

    @Override
    public void configure(Map<String, ?> unused) {}

    @Override
    public void close() {}
  }

  /** Never allows segment.bytes. It refuses file.delete.delay.ms once a topic, so a retry shows. */
  public static final class AlterPolicy implements AlterConfigPolicy {
    private final Set<String> refusedOnce = ConcurrentHashMap.newKeySet();

    @Override
    public void validate(AlterConfigPolicy.RequestMetadata change) {
      String topic = change.resource().name();
      if (topic.startsWith("serverless.")
          && (change.configs().containsKey("segment.bytes")
              || (change.configs().containsKey("file.delete.delay.ms")
                  && refusedOnce.add(topic)))) {
        throw new PolicyViolationException("not on this plan");
      }
    }

    @Override
    public void configure(Map<String, ?> unused) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    var policy =
        Map.of(
            "create.topic.policy.class.name",
            Policy.class.getName(),
            "alter.config.policy.class.name",
            AlterPolicy.class.getName());
    broker = Broker.single(directory, policy).start();
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  @Test
  void onlyTheRefusedSettingIsLeftOut() throws Exception {
    try (Deployment kafka = deployment("large-segments")) {
      Program.Result created = kafka.run("", "topics", "--create", "--partitions=1");

      assertThat(created.status()).as(created.err()).isZero();
      assertThat(created.err()).containsOnlyOnce("refuses").contains("refuses segment.bytes");
      assertThat(new AdminCluster(kafka.admin).describe(kafka.topics.state("wallgrid")).config())
          .containsEntry("cleanup.policy", "compact")
          .containsEntry("min.cleanable.dirty.ratio", "0.2");
    }
  }

  @Test
  void aWorkerRunsWithNoTuningAtAll() throws Exception {
    try (Deployment kafka = deployment("few-settings")) {
      Program worker =
          kafka.closing(Program.start(kafka.arguments("worker", "--puzzles=wallgrid")));

      worker.awaitLog("ready for jobs");

      assertThat(worker.err()).contains("refuses segment.ms", "refuses max.message.bytes");
      assertThat(kafka.ask("wallgrid", "g", "{'op':'create','n':5}").has("result")).isTrue();
    }
  }

  @Test
  void aWorkerDoesNotRunWithoutCompaction() throws Exception {
    try (Deployment kafka = deployment("no-compaction")) {
      Program.Result refused = kafka.run("", "worker", "--puzzles=wallgrid");

      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.err()).contains("cleanup.policy=compact", "not on this plan");
    }
  }

  @Test
  @Tag("ci")
  void repliesAreTrimmedAndWhatIsRefusedIsNotTriedAgain() throws Exception {
    try (Deployment kafka = deployment("serverless")) {
      String first = kafka.createTopic("serverless.replies.first", 1, Map.of());
      Program worker =
          kafka.closing(
              Program.start(kafka.arguments("worker", "--puzzles=dice", "--trim-replies")));

      ManyShows.awaitBound(kafka, first);
      // Each of these is found by a later round.
      ManyShows.awaitBound(kafka, kafka.createTopic("serverless.replies.second", 1, Map.of()));
      ManyShows.awaitBound(kafka, kafka.createTopic("serverless.replies.third", 1, Map.of()));

      assertThat(worker.err()).containsOnlyOnce("segment.bytes on " + first);
      assertThat(new AdminCluster(kafka.admin).describe(first).config())
          .containsEntry("file.delete.delay.ms", "60000");
    }
  }

  private static Deployment deployment(String prefix) {
    return new Deployment(Map.of("bootstrap.servers", broker.address()), prefix);
  }
}
