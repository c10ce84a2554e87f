package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the topics that are missing, and adopts those that exist. */
public record TopicSetup(Admin admin, int partitions, Optional<Short> replicationFactor) {
  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);

  private record Creation(TopicPlan plan, NewTopic topic, KafkaFuture<Void> outcome) {}

  /** Returns the names of the topics that it created. */
  public List<String> createAndCheck(List<TopicPlan> plans) {
    List<String> created = create(plans);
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
    Map<String, Integer> existing = partitionCounts(plans);
    var creations = new ArrayList<Creation>();
    int requestPartitions = partitions;
    for (TopicPlan plan : plans) {
      // A puzzle's state follows its requests in the list, and has as many partitions.
      if (plan.role() == TopicPlan.Role.REQUESTS) {
        requestPartitions = existing.getOrDefault(plan.name(), partitions);
      }
      if (!existing.containsKey(plan.name())) {
        NewTopic topic =
            newTopic(plan, plan.role() == TopicPlan.Role.STATE ? requestPartitions : partitions);
        creations.add(new Creation(plan, topic, admin.createTopics(List.of(topic)).all()));
      }
    }
    var allowed = new AllowedSettings(admin);
    List<String> created = new ArrayList<>();
    for (Creation creation : creations) {
      if (finish(creation, allowed)) {
        created.add(creation.plan().name());
      }
    }
    if (!created.isEmpty()) {
      LOG.info("created {} topics", created.size());
    }
    return created;
  }

  public void check(List<TopicPlan> plans) {
    for (TopicPlan plan : plans) {
      TopicInfo topic = awaitKnown(plan.name());
      plan.check(topic);
      if (plan.role() == TopicPlan.Role.REQUESTS && topic.partitions() == 1 && partitions > 1) {
        LOG.warn(
            "{} has one partition, as when a broker creates a topic on first use, so only one"
                + " thread can serve it; add partitions with `kafka-topics.sh --alter`",
            topic.name());
      }
    }
  }

  private Map<String, Integer> partitionCounts(List<TopicPlan> plans) {
    var counts = new HashMap<String, Integer>();
    var descriptions = admin.describeTopics(plans.stream().map(TopicPlan::name).toList());
    for (var topic : descriptions.topicNameValues().entrySet()) {
      try {
        counts.put(topic.getKey(), Failures.await(topic.getValue()).partitions().size());
      } catch (UnknownTopicOrPartitionException e) {
        // It is missing, and so has no count.
      } catch (TopicAuthorizationException e) {
        throw new TopicAuthorizationException(Set.of(topic.getKey()));
      }
    }
    return counts;
  }

  private NewTopic newTopic(TopicPlan plan, int count) {
    Map<String, String> config = plan.config();
    if (replicationFactor.orElse((short) 1) >= 3) {
      config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, "2");
    }
    boolean single = plan.role() == TopicPlan.Role.DEAD_LETTERS;
    return new NewTopic(plan.name(), Optional.of(single ? 1 : count), replicationFactor)
        .configs(config);
  }

  /** Returns false if another worker was faster. */
  private boolean finish(Creation creation, AllowedSettings allowed) {
    NewTopic topic = creation.topic();
    try {
      if (isRefused(creation.outcome())) {
        topic.configs(allowed.of(creation.plan(), topic));
        Failures.await(admin.createTopics(List.of(topic)).all());
      }
      return true;
    } catch (TopicExistsException e) {
      return false;
    } catch (RetriableException e) {
      throw e;
    } catch (KafkaException e) {
      Map<String, String> essential = creation.plan().essentialConfig();
      String needs = essential.isEmpty() ? "" : ", which loses state without " + essential;
      throw new CannotRun(
          "cannot create the topic " + topic.name() + needs + ": " + Failures.describe(e), e);
    }
  }

  private static boolean isRefused(KafkaFuture<Void> creation) {
    try {
      Failures.await(creation);
      return false;
    } catch (RetriableException | TopicExistsException e) {
      throw e;
    } catch (KafkaException e) {
      return true;
    }
  }
}
