package dev.puzzleq.cli.serve;

import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.WorkerSettings;
import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the size of the topics that hold replies. A default on the broker would delete unread jobs
 * as well, so each topic gets settings of its own. Callers can make a reply topic at any time, so
 * it keeps looking for new ones.
 */
final class ReplyRetention implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReplyRetention.class);

  /** Kafka deletes whole segments, and by default frees their files only a minute later. */
  private static final Map<String, String> BOUND =
      Map.of(
          TopicConfig.RETENTION_BYTES_CONFIG, String.valueOf(128 << 20),
          TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(16 << 20),
          TopicConfig.FILE_DELETE_DELAY_MS_CONFIG, "1000");

  /** A wide glob for reply topics can match these topics of a deployment with another prefix. */
  private static final Pattern NEVER = Pattern.compile(".*\\.(requests|state|events|dead-letters)");

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "reply-retention"));
  private final WorkerSettings settings;
  private final Map<String, Object> adminConfig;
  private final Set<String> refused = new HashSet<>();
  private volatile @Nullable Admin admin;
  private @Nullable String lastWarning;

  @SuppressWarnings("FutureReturnValueIgnored") // the task handles its own failures
  ReplyRetention(WorkerSettings settings) {
    this.settings = settings;
    adminConfig = KafkaOptions.checked(() -> settings.clients().admin(Duration.ofSeconds(30)));
    timer.scheduleWithFixedDelay(this::tryToBoundAll, 0, 2, TimeUnit.SECONDS);
  }

  private void tryToBoundAll() {
    try {
      // Made here, since it fails until the brokers' names resolve.
      Admin made = admin == null ? Admin.create(adminConfig) : admin;
      admin = made;
      boundAll(made);
    } catch (RuntimeException e) {
      // The worker reports a broker that is away, and a topic that was just deleted needs no bound.
      boolean passing = e instanceof RetriableException || CannotRun.isUnresolvedHost(e);
      String why = Failures.describe(e);
      if (!passing && !timer.isShutdown() && !why.equals(lastWarning)) {
        lastWarning = why;
        LOG.warn("cannot trim replies: {}", why);
      }
    }
  }

  private void boundAll(Admin admin) {
    List<ConfigResource> topics =
        Failures.await(admin.listTopics().names()).stream()
            .filter(this::holdsReplies)
            .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
            .toList();
    admin
        .describeConfigs(topics)
        .values()
        .forEach(
            (topic, config) ->
                unlessRefused(
                    "read the settings of " + topic.name(),
                    () -> bound(admin, topic, Failures.await(config))));
  }

  /** One request for each setting, since one that a managed cluster forbids fails them all. */
  private void bound(Admin admin, ConfigResource topic, Config config) {
    for (AlterConfigOp change : missingFrom(config)) {
      unlessRefused(
          "set " + change.configEntry().name() + " on " + topic.name(),
          () ->
              Failures.await(admin.incrementalAlterConfigs(Map.of(topic, List.of(change))).all()));
    }
  }

  private void unlessRefused(String what, Runnable step) {
    try {
      if (!refused.contains(what)) {
        step.run();
      }
    } catch (RetriableException | AuthenticationException notAboutThisStep) {
      throw notAboutThisStep;
    } catch (ApiException refusal) {
      refused.add(what);
      LOG.warn(
          "trimming replies: the cluster refuses to {}, so this worker will not ask again: {}",
          what,
          Failures.describe(refusal));
    }
  }

  private boolean holdsReplies(String topic) {
    return Puzzles.names().stream().map(settings.topics()::responses).anyMatch(topic::equals)
        || (settings.replyTopics().objection(topic).isEmpty() && !NEVER.matcher(topic).matches());
  }

  /** A setting that the topic already has of its own stays. */
  private static List<AlterConfigOp> missingFrom(Config config) {
    return config.entries().stream()
        .filter(entry -> BOUND.containsKey(entry.name()))
        .filter(entry -> entry.source() != ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
        .map(entry -> new ConfigEntry(entry.name(), BOUND.get(entry.name())))
        .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
        .toList();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    Admin made = admin;
    if (made != null) {
      made.close(Duration.ZERO);
    }
  }
}
