package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.loop.Loop;
import dev.puzzleq.runtime.loop.Meters;
import dev.puzzleq.runtime.loop.Puzzle;
import dev.puzzleq.runtime.loop.Wiring;
import dev.puzzleq.runtime.state.Receipts;
import dev.puzzleq.runtime.state.StateTopic;
import dev.puzzleq.runtime.state.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts together the loops of one worker, from its settings and real Kafka clients. */
final class Loops {
  private final WorkerSettings settings;
  private final List<Handler> handlers;
  private final @Nullable MeterRegistry registry;
  private final String name;
  private final HeapBudget budget;

  Loops(WorkerSettings settings, List<Handler> handlers, @Nullable MeterRegistry registry) {
    this.settings = settings;
    this.handlers = handlers;
    this.registry = registry;
    this.name = requireNonNullElse(settings.instanceId(), UUID.randomUUID().toString());
    int stateful = (int) handlers.stream().filter(Handler.Stateful.class::isInstance).count();
    this.budget = new HeapBudget(Runtime.getRuntime().maxMemory(), settings.threads(), stateful);
  }

  /** Clients for the worker's own use before its loops start. They report no metrics. */
  Clients startupClients(String puzzle) {
    return new Clients(settings, budget, ids(puzzle, 0), null);
  }

  /** Starts every thread of every puzzle. The state topics are those of the stateful puzzles. */
  List<LoopThread> start(Admin admin, Map<String, StateTopic> states, CompletableFuture<?> ended) {
    var cluster = new AdminCluster(admin);
    var threads = new ArrayList<LoopThread>();
    for (Handler handler : handlers) {
      for (int index = 0; index < settings.threads(); index++) {
        ThreadIds ids = ids(handler.puzzle(), index);
        var clients = new Clients(settings, budget, ids, registry);
        var meters =
            new Meters(registry != null ? registry : new CompositeMeterRegistry(), handler, index);
        Function<Consumer<byte[], byte[]>, Loop> newLoop =
            consumer ->
                new Loop(
                    new Wiring(
                        puzzle(handler, states, clients),
                        ids,
                        settings.replyTopics(),
                        consumer,
                        clients::transactionalProducer,
                        cluster,
                        meters,
                        budget.batchBytes(),
                        budget.pollRecords(),
                        System::nanoTime,
                        InstantSource.system()));
        threads.add(new LoopThread(ids, clients, cluster, newLoop, ended));
      }
    }
    return threads;
  }

  private ThreadIds ids(String puzzle, int thread) {
    return new ThreadIds(settings.topics(), name, puzzle, thread);
  }

  private Puzzle puzzle(Handler handler, Map<String, StateTopic> states, Clients clients) {
    if (!(handler instanceof Handler.Stateful stateful)) {
      return new Puzzle.Stateless((Handler.Stateless) handler);
    }
    StateTopic topic = requireNonNull(states.get(handler.puzzle()));
    WorkerSettings.StateLimits limits = settings.stateLimits();
    long quota = requireNonNullElse(limits.quotaBytes(), budget.quota(topic.homes()));
    long receiptQuota =
        requireNonNullElse(limits.receiptQuotaBytes(), budget.receiptQuota(topic.homes()));
    return new Puzzle.Stateful(
        stateful,
        topic,
        () -> new Store(stateful::footprint, quota),
        () -> new Receipts(receiptQuota, limits.idempotencyWindow()),
        clients.stateReader());
  }
}
