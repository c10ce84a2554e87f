package dev.puzzleq.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.internal.Failures;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;

/** Asks a running worker for more replies than a partition may keep. */
public final class ManyShows {
  private static final int SHOWS = 200;
  private static final long MOST_BYTES = (128 + 16) << 20;

  private ManyShows() {}

  /** Each reply has a million bytes, and all go to one reply topic that is made on the spot. */
  public static void areTrimmed(Deployment kafka) {
    String replies = kafka.createTopic(kafka.topics.prefix() + ".replies.shows", 1, Map.of());
    awaitBound(kafka, replies);
    awaitBound(kafka, kafka.topics.responses("wallgrid"));
    kafka.ask("wallgrid", "large", "{'op':'create','n':1000}");
    for (int i = 0; i < SHOWS; i++) {
      var show = kafka.job("wallgrid", null, "large", "{'op':'show'}");
      show.headers().add("kafka_replyTopic", replies.getBytes(UTF_8));
      kafka.send(show);
    }
    kafka.awaitNoLag("wallgrid");
    Wait.until(
        "the replies are trimmed",
        () -> bytes(kafka, replies) >= 128 << 20 && bytes(kafka, replies) <= MOST_BYTES);
  }

  public static void awaitBound(Deployment kafka, String topic) {
    Wait.until(topic + " has a bound", () -> retentionBytes(kafka, topic) == 128 << 20);
  }

  public static long retentionBytes(Deployment kafka, String topic) {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    var configs = Failures.await(kafka.admin.describeConfigs(List.of(resource)).all());
    return Long.parseLong(configs.get(resource).get("retention.bytes").value());
  }

  private static long bytes(Deployment kafka, String topic) {
    return Failures.await(kafka.admin.describeLogDirs(List.of(1)).allDescriptions())
        .get(1)
        .values()
        .stream()
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(topic))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }
}
