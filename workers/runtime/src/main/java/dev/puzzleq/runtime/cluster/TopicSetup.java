package dev.puzzleq.runtime.cluster;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Creates the topics that are missing, and adopts those that exist.
 *
 * @param replicationFactor empty for as many as is safe
 */
public record TopicSetup(Admin admin, int partitions, Optional<Short> replicationFactor) {
  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);

  private record Replication(short factor, long inSync) {}

  /** Returns the names of the topics that it created. */
  public List<String> createAndCheck(List<TopicPlan> plans) {
    List<String> created = create(plans);
    if (!created.isEmpty()) {
      LOG.info("created {} topics", created.size());
    }
    check(plans);
    return created;
  }

  /** A new topic takes a moment to reach every broker. */
  private TopicInfo awaitKnown(String topic) {
    for (int tries = 1; ; tries++) {
      try {
        return new AdminCluster(admin).describe(topic);
      } catch (UnknownTopicOrPartitionException e) {
        if (tries == 100) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    }
  }

  private List<String> create(List<TopicPlan> plans) {
    List<String> names = plans.stream().map(TopicPlan::name).toList();
    Map<String, Integer> existing =
        new AdminCluster(admin)
            .findAll(names).stream()
                .collect(Collectors.toMap(TopicInfo::name, TopicInfo::partitions));
    Optional<TopicPlan> missing =
        plans.stream().filter(plan -> !existing.containsKey(plan.name())).findFirst();
    if (missing.isEmpty()) {
      return List.of();
    }
    Replication replication = replication(missing.get());
    var wanted = new LinkedHashMap<TopicPlan, NewTopic>();
    int requestPartitions = partitions;
    for (TopicPlan plan : plans) {
      // A puzzle's state and events follow its requests in the list, and have as many partitions.
      if (plan.role() == TopicPlan.Role.REQUESTS) {
        requestPartitions = existing.getOrDefault(plan.name(), partitions);
      }
      if (!existing.containsKey(plan.name())) {
        int count =
            switch (plan.role()) {
              case STATE, EVENTS -> requestPartitions;
              case SLOW_JOBS -> 2 * partitions; // for a thread on each core, of several workers
              case DEAD_LETTERS -> 1;
              case REQUESTS, RESPONSES -> partitions;
            };
        wanted.put(plan, newTopic(plan, count, replication));
      }
    }
    var allowed = new HashMap<TopicPlan.Role, Map<String, String>>();
    // In one request, since the cluster takes a connection's requests one after another.
    Map<String, KafkaFuture<Void>> outcomes = admin.createTopics(wanted.values()).values();
    var created = new ArrayList<String>();
    wanted.forEach(
        (plan, topic) -> {
          if (finish(plan, topic, requireNonNull(outcomes.get(plan.name())), allowed)) {
            created.add(plan.name());
          }
        });
    return created;
  }

  /** For a worker that may not create topics. */
  public void checkExisting(List<TopicPlan> plans) {
    try {
      check(plans);
    } catch (UnknownTopicOrPartitionException e) {
      throw new CannotRun(e.getMessage() + "; make it with `puzzleq topics --create`", e);
    }
  }

  private void check(List<TopicPlan> plans) {
    int brokers = new AdminCluster(admin).brokers();
    for (TopicPlan plan : plans) {
      TopicInfo topic = awaitKnown(plan.name());
      plan.check(topic);
      topic.replicationAdvice(brokers).ifPresent(LOG::warn);
      if (plan.role() == TopicPlan.Role.REQUESTS) {
        compareWithWanted(topic);
      } else if (plan.keepsMarkersTooLong(topic)) {
        apply(plan, TopicConfig.DELETE_RETENTION_MS_CONFIG);
      }
    }
  }

  private void apply(TopicPlan plan, String name) {
    var setting = new ConfigEntry(name, plan.config().get(name));
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, plan.name());
    var change = List.of(new AlterConfigOp(setting, AlterConfigOp.OpType.SET));
    Optional<String> why = refusal(admin.incrementalAlterConfigs(Map.of(topic, change)).all());
    String wanted = "%s=%s on %s".formatted(name, setting.value(), plan.name());
    if (why.isEmpty()) {
      LOG.info("set {}, to keep restores short", wanted);
    } else {
      LOG.warn(
          "restores grow slow without {}; set it with kafka-configs.sh, since the cluster refused: {}",
          wanted,
          why.get());
    }
  }

  /** The options shape only the topics that are created. */
  private void compareWithWanted(TopicInfo topic) {
    if (topic.partitions() != partitions) {
      LOG.atLevel(topic.partitions() < partitions ? Level.WARN : Level.INFO)
          .log(
              "{} has {} partitions, not {}, and all are served: --partitions is for new topics only. For more, run `kafka-topics.sh --alter --topic {} --partitions {}`",
              topic.name(),
              topic.partitions(),
              partitions,
              topic.name(),
              Math.max(partitions, topic.partitions() + 1));
    }
    if (replicationFactor.filter(wanted -> wanted != topic.replicas()).isPresent()) {
      LOG.warn(
          "{} has a replication factor of {}, not {}: --replication-factor is for new topics only."
              + " Change it with `kafka-reassign-partitions.sh`",
          topic.name(),
          topic.replicas(),
          replicationFactor.get());
    }
  }

  /**
   * A stock cluster of any size defaults to one replica, so its defaults count only where they are
   * higher than ours. A request that only validates shows them, and needs no ACL on the cluster.
   */
  private Replication replication(TopicPlan missing) {
    int factor = Math.min(TopicInfo.SAFE_REPLICAS, new AdminCluster(admin).brokers());
    long inSync = TopicInfo.SAFE_IN_SYNC;
    var trial = new NewTopic(missing.name(), Optional.of(1), Optional.empty());
    CreateTopicsResult defaults = validate(trial);
    try {
      factor = Math.max(factor, Failures.await(defaults.replicationFactor(trial.name())));
      ConfigEntry least =
          Failures.await(defaults.config(trial.name()))
              .get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
      inSync = least == null ? inSync : Math.max(inSync, Long.parseLong(least.value()));
    } catch (RetriableException e) {
      throw e;
    } catch (KafkaException e) {
      LOG.debug("the cluster does not tell its defaults for a topic", e);
    }
    short chosen = replicationFactor.orElse((short) factor);
    return new Replication(chosen, Math.min(chosen, inSync));
  }

  private static NewTopic newTopic(TopicPlan plan, int count, Replication replication) {
    Map<String, String> config = plan.config();
    if (replication.factor() >= TopicInfo.SAFE_REPLICAS) {
      config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, String.valueOf(replication.inSync()));
    }
    return new NewTopic(plan.name(), count, replication.factor()).configs(config);
  }

  /** Returns false if another worker was faster. */
  private boolean finish(
      TopicPlan plan,
      NewTopic topic,
      KafkaFuture<Void> outcome,
      Map<TopicPlan.Role, Map<String, String>> allowed) {
    try {
      if (refusal(outcome).isPresent()) {
        topic.configs(allowed.computeIfAbsent(plan.role(), role -> allowedSettings(plan, topic)));
        Optional<String> why = refusal(admin.createTopics(List.of(topic)).all());
        if (why.isPresent()) {
          Map<String, String> essential = plan.essentialConfig();
          String needs = essential.isEmpty() ? "" : ", which loses state without " + essential;
          throw new CannotRun("cannot create the topic " + plan.name() + needs + ": " + why.get());
        }
      }
      return true;
    } catch (TopicExistsException e) {
      return false;
    }
  }

  /**
   * Managed clusters refuse some settings by policy, and older brokers do not know others. Each
   * words its refusal differently, so the settings are tried one by one.
   */
  private Map<String, String> allowedSettings(TopicPlan plan, NewTopic topic) {
    Map<String, String> wanted = topic.configs();
    var allowed = new TreeMap<>(plan.essentialConfig());
    if (refusal(validate(topic.configs(allowed)).all()).isPresent()) {
      return allowed; // no tuning is to blame, and creating the topic will say what is
    }
    wanted.forEach(
        (name, value) -> {
          allowed.put(name, value);
          Optional<String> why = refusal(validate(topic).all());
          if (why.isPresent()) {
            LOG.warn(
                "the cluster refuses {}={}, so {} and topics like it go without: {}",
                name,
                allowed.remove(name),
                topic.name(),
                why.get());
          }
        });
    return allowed;
  }

  private CreateTopicsResult validate(NewTopic trial) {
    return admin.createTopics(List.of(trial), new CreateTopicsOptions().validateOnly(true));
  }

  /** Why the cluster said no, if it did. A failure that is worth a retry is thrown. */
  private static Optional<String> refusal(KafkaFuture<?> request) {
    try {
      Failures.await(request);
      return Optional.empty();
    } catch (RetriableException | TopicExistsException e) {
      throw e;
    } catch (KafkaException e) {
      return Optional.of(Failures.describe(e));
    }
  }
}
