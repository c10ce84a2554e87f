package dev.puzzleq.runtime.watch;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.state.StateTopic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices what is done to the deployment's topics under a running worker: a state topic that is
 * deleted while no job comes, and a setting that would lose data.
 */
public final class TopicWatch {
  private static final Logger LOG = LoggerFactory.getLogger(TopicWatch.class);

  private static final Duration ASK_EVERY = Duration.ofSeconds(8);
  private static final Duration ASK_AFTER_A_MISS = Duration.ofSeconds(1);

  /** A broker that lags behind the controller can miss a new topic for a moment. */
  private static final int MISSES_TO_BE_SURE = 3;

  private final Cluster cluster;
  private final List<TopicPlan> plans;
  private final List<StateTopic> states;
  private final Question<List<TopicInfo>> question;
  private Map<String, TopicInfo> topics = Map.of();
  private volatile List<String> dangers = List.of();
  private int misses;

  public TopicWatch(
      Cluster cluster, List<TopicPlan> plans, List<StateTopic> states, LongSupplier clock) {
    this.cluster = cluster;
    this.plans = plans;
    this.states = states;
    question = new Question<>(clock);
  }

  /** Throws if the worker has to stop. */
  public void look() {
    question
        .poll(() -> cluster.describeExisting(plans.stream().map(TopicPlan::name).toList()))
        .ifPresent(this::receive);
  }

  /** How many topics have a setting that would lose data. Any thread may ask. */
  public int unsafeTopics() {
    return dangers.size();
  }

  /** As last seen. */
  List<TopicPartition> partitionsOf(String topic) {
    return find(topic).map(TopicInfo::allPartitions).orElse(List.of());
  }

  private Optional<TopicInfo> find(String topic) {
    return Optional.ofNullable(topics.get(topic));
  }

  private void receive(List<TopicInfo> found) {
    topics = found.stream().collect(Collectors.toMap(TopicInfo::name, topic -> topic));
    // A topic that was made again is missing too: only its id shows that the records are gone.
    Optional<StateTopic> missing =
        states.stream()
            .filter(state -> found.stream().noneMatch(topic -> topic.id().equals(state.id())))
            .findAny();
    question.waitFor(missing.isEmpty() ? ASK_EVERY : ASK_AFTER_A_MISS);
    misses = missing.isEmpty() ? 0 : misses + 1;
    if (misses >= MISSES_TO_BE_SURE) {
      throw missing.orElseThrow().deleted();
    }

    List<String> now =
        plans.stream().flatMap(plan -> find(plan.name()).flatMap(plan::danger).stream()).toList();
    now.stream()
        .filter(danger -> !dangers.contains(danger))
        .forEach(danger -> LOG.error("{}, and keep the workers running until then", danger));
    if (now.isEmpty() && !dangers.isEmpty()) {
      LOG.info("the topics' settings are safe again");
    }
    dangers = now;
  }
}
