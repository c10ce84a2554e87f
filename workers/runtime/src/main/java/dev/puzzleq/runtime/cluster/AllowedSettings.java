package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out which of a topic's settings a cluster allows. Managed clusters refuse some by policy,
 * and older brokers do not know others. Each words its refusal differently, so the settings are
 * tried one by one, in requests that only validate.
 */
final class AllowedSettings {
  private static final Logger LOG = LoggerFactory.getLogger(AllowedSettings.class);

  private final Admin admin;
  private final Map<TopicPlan.Role, Map<String, String>> known = new HashMap<>();

  AllowedSettings(Admin admin) {
    this.admin = admin;
  }

  /** The topic's settings less those that are refused. The plan's essential ones always stay. */
  Map<String, String> of(TopicPlan plan, NewTopic wanted) {
    return known.computeIfAbsent(plan.role(), unused -> probe(plan, wanted));
  }

  private Map<String, String> probe(TopicPlan plan, NewTopic wanted) {
    var allowed = new TreeMap<>(plan.essentialConfig());
    if (refusal(wanted, allowed).isPresent()) {
      return allowed; // no tuning is to blame, and creating the topic will say what is
    }
    wanted
        .configs()
        .forEach(
            (name, value) -> {
              var tried = new TreeMap<>(allowed);
              tried.put(name, value);
              refusal(wanted, tried)
                  .ifPresentOrElse(
                      why ->
                          LOG.warn(
                              "the cluster refuses {}={}, so {} and topics like it go without: {}",
                              name,
                              value,
                              wanted.name(),
                              why),
                      () -> allowed.put(name, value));
            });
    return allowed;
  }

  private Optional<String> refusal(NewTopic topic, Map<String, String> config) {
    var trial =
        new NewTopic(topic.name(), topic.numPartitions(), topic.replicationFactor())
            .configs(config);
    try {
      Failures.await(
          admin.createTopics(List.of(trial), new CreateTopicsOptions().validateOnly(true)).all());
      return Optional.empty();
    } catch (RetriableException | TopicExistsException e) {
      throw e;
    } catch (KafkaException e) {
      return Optional.of(Failures.describe(e));
    }
  }
}
