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
import dev.puzzleq.runtime.state.StateTopic;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up the topics, starts the loops and watches them. If one cannot go on, all of them stop. */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final Duration ADMIN_TIMEOUT = Duration.ofSeconds(10);

  /** {@code Consumer.close} can outlast its own timeout (KAFKA-17734). */
  private static final Duration SHUTDOWN_DEADLINE = Duration.ofSeconds(7);

  private static final int STUCK_SECONDS = 60;
  private static final int HOPELESS_SECONDS = 120;

  private final WorkerSettings settings;
  private final List<Handler> handlers;
  private final Loops factory;
  private final Admin admin;
  private final List<LoopThread> loops = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  private Worker(
      WorkerSettings settings, List<Handler> handlers, @Nullable MeterRegistry registry) {
    this.settings = settings;
    this.handlers = List.copyOf(handlers);
    this.factory = new Loops(settings, this.handlers, registry);
    Clients.producerConfig(settings.clients()); // refuses timeouts that do not go together
    this.admin = Admin.create(settings.clients().admin(ADMIN_TIMEOUT));
  }

  /** Returns at once; the worker waits for Kafka for as long as it takes. */
  public static Worker start(
      WorkerSettings settings, List<Handler> handlers, @Nullable MeterRegistry registry) {
    var worker = new Worker(settings, handlers, registry);
    var supervisor = new Thread(worker::supervise, "worker");
    supervisor.setDaemon(true);
    supervisor.start();
    return worker;
  }

  public static List<TopicPlan> topicPlans(Topics topics, List<Handler> handlers) {
    var plans = new ArrayList<TopicPlan>();
    for (Handler handler : handlers) {
      plans.add(new TopicPlan(topics.requests(handler.puzzle()), TopicPlan.Role.REQUESTS));
      plans.add(new TopicPlan(topics.responses(handler.puzzle()), TopicPlan.Role.RESPONSES));
      if (handler instanceof Handler.Stateful) {
        plans.add(new TopicPlan(topics.state(handler.puzzle()), TopicPlan.Role.STATE));
      }
    }
    plans.add(new TopicPlan(topics.deadLetters(), TopicPlan.Role.DEAD_LETTERS));
    return plans;
  }

  public boolean isLive() {
    return !ended.isDone() && loops.stream().allMatch(loop -> loop.stillSeconds() < STUCK_SECONDS);
  }

  public boolean isReady() {
    return isLive()
        && loops.size() == handlers.size() * settings.threads()
        && loops.stream().allMatch(LoopThread::isReady);
  }

  /**
   * Waits at most so long for the worker to end. Returns whether it has; throws what it failed
   * with.
   */
  public boolean awaitEnd(Duration timeout) {
    try {
      return ended.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (java.util.concurrent.TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof CannotRun cause
          ? cause
          : new IllegalStateException("the worker failed: " + e.getCause(), e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** Returns false if the time passes or the worker is closed first; throws what it failed with. */
  public boolean awaitReady(Duration timeout) {
    long start = System.nanoTime();
    while (!isReady()) {
      if (awaitEnd(Duration.ofMillis(20)) || System.nanoTime() - start > timeout.toNanos()) {
        return false;
      }
    }
    return true;
  }

  private void supervise() {
    try {
      LOG.info(
          "starting {} on {}",
          handlers.stream().map(Handler::puzzle).toList(),
          settings.clients().bootstrapServers());
      prepare().ifPresent(states -> loops.addAll(factory.start(admin, states, ended)));
      while (!awaitEnd(Duration.ofSeconds(1))) {
        for (LoopThread loop : loops) {
          loop.watch();
          if (loop.stillSeconds() >= HOPELESS_SECONDS) {
            throw new IllegalStateException(
                loop.name() + " has been stuck for " + HOPELESS_SECONDS + " s");
          }
        }
      }
    } catch (RuntimeException | Error failure) {
      ended.completeExceptionally(failure);
    }
  }

  /** Returns the state topic of each stateful puzzle, or nothing if the worker is closed first. */
  private Optional<Map<String, StateTopic>> prepare() {
    var setup =
        new TopicSetup(
            admin, settings.newTopics().partitions(), settings.newTopics().replicationFactor());
    List<TopicPlan> plans = topicPlans(settings.topics(), handlers);
    while (!ended.isDone()) {
      try {
        if (settings.newTopics().create()) {
          setup.createAndCheck(plans);
        } else {
          setup.check(plans);
        }
        return Optional.of(
            handlers.stream()
                .filter(Handler.Stateful.class::isInstance)
                .map(Handler::puzzle)
                .collect(Collectors.toMap(puzzle -> puzzle, this::settleHomes)));
      } catch (KafkaException e) {
        if (e instanceof UnknownTopicOrPartitionException && !settings.newTopics().create()) {
          throw new CannotRun(e.getMessage() + "; make it with `puzzleq topics --create`", e);
        }
        CannotRun.throwIfFinal(e);
        LOG.warn(
            "waiting for Kafka at {}: {}",
            settings.clients().bootstrapServers(),
            Failures.describe(e));
        awaitEnd(Duration.ofMillis(500));
      }
    }
    return Optional.empty();
  }

  private StateTopic settleHomes(String puzzle) {
    var cluster = new AdminCluster(admin);
    Topics topics = settings.topics();
    try (var clients = factory.startupClients(puzzle);
        Consumer<byte[], byte[]> reader = clients.stateReader()) {
      TopicInfo state = cluster.describe(topics.state(puzzle));
      TopicInfo requests = cluster.describe(topics.requests(puzzle));
      Homes homes = Homes.settle(requests, state, cluster, reader, clients::plainProducer);
      return new StateTopic(state.name(), state.id(), homes);
    }
  }

  /** Lets each loop commit its batch and leave its group, but only until the deadline. */
  @Override
  public void close() {
    if (ended.complete(true)) {
      LOG.info("stopping");
    }
    long deadline = System.nanoTime() + SHUTDOWN_DEADLINE.toNanos();
    try {
      for (LoopThread loop : loops) {
        loop.join(deadline);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    admin.close(Duration.ofMillis(1));
  }
}
