package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.job.Handler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A topic that a deployment needs, with the settings it is created with. */
public record TopicPlan(String name, Role role) {
  private static final Logger LOG = LoggerFactory.getLogger(TopicPlan.class);

  /** Room for any error reply, with the largest key and headers that can go with it. */
  private static final int LEAST_RECORD_BYTES = 16 * 1024;

  /**
   * Kafka keeps each transaction's marker for as long as a tombstone, and a restore reads them all.
   * A replica that is away for longer can miss a deletion, which the checksum then shows.
   */
  private static final long TOMBSTONES_LAST_MILLIS = Duration.ofHours(1).toMillis();

  /** Kafka's default, and what release 0.3 set. Any other value is the operator's choice. */
  private static final Set<Long> UNCHOSEN_TOMBSTONE_MILLIS =
      Set.of(Duration.ofDays(1).toMillis(), Duration.ofDays(7).toMillis());

  public enum Role {
    REQUESTS,
    SLOW_JOBS,
    RESPONSES,
    STATE,
    EVENTS,
    DEAD_LETTERS
  }

  /** The topics that these puzzles need. A puzzle's request topic comes before its others. */
  public static List<TopicPlan> all(Topics topics, List<Handler> handlers) {
    var plans = new ArrayList<TopicPlan>();
    for (Handler handler : handlers) {
      plans.add(new TopicPlan(topics.requests(handler.name()), Role.REQUESTS));
      plans.add(new TopicPlan(topics.responses(handler.name()), Role.RESPONSES));
      if (handler instanceof Handler.SometimesSlow slow) {
        plans.add(new TopicPlan(topics.requests(slow.slowQueue()), Role.SLOW_JOBS));
      } else if (handler instanceof Handler.Stateful) {
        plans.add(new TopicPlan(topics.state(handler.name()), Role.STATE));
        plans.add(new TopicPlan(topics.events(handler.name()), Role.EVENTS));
      }
    }
    plans.add(new TopicPlan(topics.deadLetters(), Role.DEAD_LETTERS));
    return plans;
  }

  public Map<String, String> config() {
    var config = new TreeMap<String, String>();
    String largest = String.valueOf(TopicInfo.MAX_RECORD_BYTES);
    config.put(TopicConfig.CLEANUP_POLICY_CONFIG, role == Role.STATE ? "compact" : "delete");
    config.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, largest);
    if (role == Role.REQUESTS || role == Role.SLOW_JOBS) {
      // Otherwise a job that its producer stamped with an old time could expire unread.
      config.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
      config.put(TopicConfig.MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG, largest);
    }
    if (role == Role.STATE) {
      // Only closed segments are compacted, and a restore has to read all that is not.
      config.put(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(4 * 1024 * 1024));
      config.put(TopicConfig.SEGMENT_MS_CONFIG, String.valueOf(Duration.ofMinutes(10).toMillis()));
      config.put(TopicConfig.MIN_CLEANABLE_DIRTY_RATIO_CONFIG, "0.2");
      config.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, String.valueOf(TOMBSTONES_LAST_MILLIS));
    }
    return config;
  }

  /** The settings without which the topic is not worth creating. The rest are tuning. */
  Map<String, String> essentialConfig() {
    return role == Role.STATE ? Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact") : Map.of();
  }

  /** What is wrong, and the remedy, if the topic's settings are known and would lose data. */
  public Optional<String> danger(TopicInfo topic) {
    String policy = topic.cleanupPolicy();
    boolean safe = role == Role.STATE ? policy.equals("compact") : !topic.compacted();
    return safe || topic.config().isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the topic %s has cleanup.policy=%s, which would lose data; set cleanup.policy=%s"
                .formatted(name, policy, config().get(TopicConfig.CLEANUP_POLICY_CONFIG)));
  }

  /** Whether it is a state topic whose markers nobody has meant to keep for so long. */
  boolean keepsMarkersTooLong(TopicInfo topic) {
    return role == Role.STATE
        && UNCHOSEN_TOMBSTONE_MILLIS.contains(
            topic.number(TopicConfig.DELETE_RETENTION_MS_CONFIG, 0));
  }

  /** Refuses a topic whose settings would lose data, and warns of settings that could. */
  void check(TopicInfo topic) {
    if (topic.id().equals(Uuid.ZERO_UUID)) {
      throw new CannotRun(
          "the brokers give the topic "
              + name
              + " no id, so a worker could not tell that it had been made anew; use brokers that have topic ids, as Kafka does");
    }
    if (topic.config().isEmpty()) {
      throw new CannotRun("an ACL is missing: DescribeConfigs on the topic " + name);
    }
    Optional<String> danger = danger(topic);
    if (danger.isPresent()) {
      throw new CannotRun(danger.get());
    }
    if (topic.maxRecordBytes() < LEAST_RECORD_BYTES) {
      throw new CannotRun(
          "the topic " + name + " needs max.message.bytes of at least " + LEAST_RECORD_BYTES);
    }
    if (role == Role.REQUESTS
        && topic.number(TopicConfig.MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG, Long.MAX_VALUE)
            > 8L * TopicInfo.MAX_RECORD_BYTES) {
      LOG.warn(
          "{} lacks max.decompressed.message.bytes, so one compressed record could fill the heap;"
              + " set it to {} if the brokers know it",
          name,
          TopicInfo.MAX_RECORD_BYTES);
    }
  }
}
