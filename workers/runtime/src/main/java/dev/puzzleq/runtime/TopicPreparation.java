package dev.puzzleq.runtime;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.cluster.TopicSetup;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.Homes;
import dev.puzzleq.runtime.state.StateAudit;
import dev.puzzleq.runtime.state.StateReader;
import dev.puzzleq.runtime.state.StateTopic;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a worker does to the topics before its loops start. Each step blocks, and may be repeated.
 */
record TopicPreparation(WorkerSettings settings, List<Handler> handlers, Clients clients) {
  private static final Logger LOG = LoggerFactory.getLogger(TopicPreparation.class);

  List<Handler.Stateful> stateful() {
    return handlers.stream()
        .filter(Handler.Stateful.class::isInstance)
        .map(Handler.Stateful.class::cast)
        .toList();
  }

  /** Returns each stateful puzzle's state topic. Nothing is written until all pass the audit. */
  Map<String, StateTopic> run(AdminCluster cluster) {
    Topics topics = settings.topics();
    try (Consumer<byte[], byte[]> reader = clients.stateReader()) {
      stateful().forEach(handler -> StateAudit.check(topics, handler, cluster, reader));
      WorkerSettings.NewTopics wanted = settings.newTopics();
      var setup = new TopicSetup(cluster.admin(), wanted.partitions(), wanted.replicationFactor());
      if (wanted.create()) {
        setup.createAndCheck(TopicPlan.all(topics, handlers));
      } else {
        setup.checkExisting(TopicPlan.all(topics, handlers));
      }
      return stateful().stream()
          .collect(Collectors.toMap(Handler::puzzle, each -> settleHomes(each, cluster, reader)));
    }
  }

  private StateTopic settleHomes(
      Handler.Stateful handler, Cluster cluster, Consumer<byte[], byte[]> reader) {
    Topics topics = settings.topics();
    TopicInfo requests = cluster.describe(topics.requests(handler.puzzle()));
    TopicInfo state = cluster.describe(topics.state(handler.puzzle()));
    TopicInfo events = cluster.describe(topics.events(handler.puzzle()));
    String wayOut = StateTopic.wayOut(topics, handler);
    Homes homes =
        new StateReader(state, cluster, reader)
            .settleHomes(requests, clients::plainProducer, wayOut);
    var settled = new StateTopic(handler, state.name(), state.id(), homes, events.name(), wayOut);
    List.of(requests, state, events)
        .forEach(topic -> settled.checkHasHomes(topic.name(), topic.partitions()));
    if (requests.partitions() > 1 || settings.newTopics().partitions() > 1) {
      homes.advice(handler, requests.partitions()).ifPresent(LOG::warn);
    }
    return settled;
  }

  /** About how much heap all stored state takes. */
  long storedBytes(Cluster cluster) {
    try (Consumer<byte[], byte[]> reader = clients.stateReader()) {
      return stateful().stream()
          .map(handler -> cluster.describe(settings.topics().state(handler.puzzle())))
          .mapToLong(state -> new StateReader(state, cluster, reader).heapBytes())
          .sum();
    }
  }
}
