package dev.puzzleq.runtime;

import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.cluster.TopicSetup;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.StateReader;
import dev.puzzleq.runtime.state.StateTopic;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a worker does to the topics before its loops start. Each step blocks, and may be repeated.
 */
record TopicPreparation(WorkerSettings settings, List<Handler> handlers, Clients clients) {
  private static final Logger LOG = LoggerFactory.getLogger(TopicPreparation.class);

  /** Returns each stateful puzzle's state topic. Nothing is written until all pass the audit. */
  Map<String, StateTopic> run(AdminCluster cluster) {
    List<TopicPlan> plans = TopicPlan.all(settings.topics(), handlers);
    try (Consumer<byte[], byte[]> reader = clients.stateReader()) {
      readers(cluster, reader).forEach(StateReader::audit);
      WorkerSettings.NewTopics wanted = settings.newTopics();
      var setup = new TopicSetup(cluster.admin(), wanted.partitions(), wanted.replicationFactor());
      if (wanted.create()) {
        setup.createAndCheck(plans);
      } else {
        setup.checkExisting(plans);
      }
      return readers(cluster, reader).collect(Collectors.toMap(StateReader::puzzle, this::settle));
    }
  }

  private StateTopic settle(StateReader state) {
    TopicInfo requests = state.cluster().describe(settings.topics().requests(state.puzzle()));
    TopicInfo events = state.cluster().describe(settings.topics().events(state.puzzle()));
    StateTopic settled = state.settle(requests.partitions(), () -> clients.producer(Map.of()));
    List.of(requests, events).forEach(settled::check);
    if (requests.partitions() > 1 || settings.newTopics().partitions() > 1) {
      settled.advice(requests.partitions()).ifPresent(LOG::warn);
    }
    return settled;
  }

  /** About how much heap all stored state takes. */
  long storedBytes(Cluster cluster) {
    try (Consumer<byte[], byte[]> reader = clients.stateReader()) {
      return readers(cluster, reader).mapToLong(StateReader::heapBytes).sum();
    }
  }

  private Stream<StateReader> readers(Cluster cluster, Consumer<byte[], byte[]> reader) {
    return handlers.stream()
        .filter(Handler.Stateful.class::isInstance)
        .map(handler -> new StateReader(settings.topics(), handler.name(), cluster, reader));
  }
}
