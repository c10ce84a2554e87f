package dev.puzzleq.runtime;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.cluster.TopicSetup;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.Homes;
import dev.puzzleq.runtime.state.StateAudit;
import dev.puzzleq.runtime.state.StateTopic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that a worker does before its loops start: it reaches Kafka, audits the stored state, sets up
 * the topics, and settles where keys live. It waits for as long as Kafka is away, and owns the
 * worker's admin client.
 */
final class Startup implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Startup.class);
  private static final Duration ADMIN_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration RETRY_AFTER = Duration.ofMillis(500);
  private static final Duration WARN_EVERY = Duration.ofSeconds(10);

  private final WorkerSettings settings;
  private final List<String> statefulPuzzles;
  private final Loops loops;
  private final Lifetime lifetime;
  private final Map<String, Object> adminConfig;
  private final CompletableFuture<Admin> connected = new CompletableFuture<>();

  Startup(WorkerSettings settings, List<Handler> handlers, Loops loops, Lifetime lifetime) {
    this.settings = settings;
    this.statefulPuzzles =
        handlers.stream().filter(Handler.Stateful.class::isInstance).map(Handler::puzzle).toList();
    this.loops = loops;
    this.lifetime = lifetime;
    this.adminConfig = settings.clients().admin(ADMIN_TIMEOUT);
  }

  /** Hands on each stateful puzzle's state topic, unless the worker is closed first. */
  void run(List<TopicPlan> plans, BiConsumer<Admin, Map<String, StateTopic>> serve) {
    patiently(this::connect)
        .ifPresent(
            admin ->
                patiently(() -> prepare(admin, plans))
                    .ifPresent(states -> serve.accept(admin, states)));
  }

  /** The client's constructor throws while no bootstrap name resolves, as in a new cluster. */
  private Admin connect() {
    try {
      Admin admin = Admin.create(adminConfig);
      connected.complete(admin);
      return admin;
    } catch (KafkaException e) {
      // Any other failure here is a wrong setting, such as a trust store that cannot be read.
      throw CannotRun.isUnresolvedHost(e) ? e : new CannotRun(Failures.describe(e), e);
    }
  }

  private <T> Optional<T> patiently(Supplier<T> step) {
    long warnAt = System.nanoTime();
    while (!lifetime.hasEnded()) {
      try {
        return Optional.of(step.get());
      } catch (KafkaException e) {
        CannotRun.throwIfFinal(e);
        if (System.nanoTime() - warnAt >= 0 && !lifetime.hasEnded()) {
          warnAt = System.nanoTime() + WARN_EVERY.toNanos();
          LOG.warn(
              "waiting for Kafka at {}: {}",
              settings.clients().bootstrapServers(),
              CannotRun.isUnresolvedHost(e) ? "no host name resolves yet" : Failures.describe(e));
        }
        lifetime.awaitEnd(RETRY_AFTER);
      }
    }
    return Optional.empty();
  }

  private Map<String, StateTopic> prepare(Admin admin, List<TopicPlan> plans) {
    statefulPuzzles.forEach(puzzle -> audit(admin, puzzle));
    setUpTopics(admin, plans);
    return statefulPuzzles.stream()
        .collect(Collectors.toMap(puzzle -> puzzle, puzzle -> settleHomes(admin, puzzle)));
  }

  private void audit(Admin admin, String puzzle) {
    try (var clients = loops.startupClients(puzzle);
        Consumer<byte[], byte[]> reader = clients.stateReader()) {
      StateAudit.check(settings.topics(), puzzle, admin, reader);
    }
  }

  private void setUpTopics(Admin admin, List<TopicPlan> plans) {
    WorkerSettings.NewTopics wanted = settings.newTopics();
    var setup = new TopicSetup(admin, wanted.partitions(), wanted.replicationFactor());
    if (wanted.create()) {
      setup.createAndCheck(plans);
      return;
    }
    try {
      setup.check(plans);
    } catch (UnknownTopicOrPartitionException e) {
      throw new CannotRun(e.getMessage() + "; make it with `puzzleq topics --create`", e);
    }
  }

  private StateTopic settleHomes(Admin admin, String puzzle) {
    var cluster = new AdminCluster(admin);
    Topics topics = settings.topics();
    try (var clients = loops.startupClients(puzzle);
        Consumer<byte[], byte[]> reader = clients.stateReader()) {
      TopicInfo state = cluster.describe(topics.state(puzzle));
      TopicInfo requests = cluster.describe(topics.requests(puzzle));
      Homes homes = Homes.settle(requests, state, cluster, reader, clients::plainProducer);
      boolean oneAsWanted = requests.partitions() == 1 && settings.newTopics().partitions() == 1;
      if (!oneAsWanted) {
        homes.advice(puzzle, requests.partitions()).ifPresent(LOG::warn);
      }
      return new StateTopic(state.name(), state.id(), homes);
    }
  }

  /** Closes the admin client, now or as soon as it has been made. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // nobody is left to hear of a failure
  public void close() {
    connected.thenAccept(admin -> admin.close(Duration.ofMillis(1)));
  }
}
