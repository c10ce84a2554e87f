package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.loop.Loop;
import dev.puzzleq.runtime.loop.Meters;
import dev.puzzleq.runtime.loop.StateAccess;
import dev.puzzleq.runtime.loop.Wiring;
import dev.puzzleq.runtime.state.DerivedCache;
import dev.puzzleq.runtime.state.StateTopic;
import dev.puzzleq.runtime.state.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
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
    return new Clients(settings, budget, name, puzzle, 0, null);
  }

  /** Starts every thread of every puzzle. The state topics are those of the stateful puzzles. */
  List<LoopThread> start(Admin admin, Map<String, StateTopic> states, CompletableFuture<?> ended) {
    var threads = new ArrayList<LoopThread>();
    for (Handler handler : handlers) {
      for (int index = 0; index < settings.threads(); index++) {
        var clients = new Clients(settings, budget, name, handler.puzzle(), index, registry);
        var meters =
            new Meters(registry != null ? registry : new CompositeMeterRegistry(), handler, index);
        Function<Consumer<byte[], byte[]>, Loop> newLoop =
            consumer ->
                new Loop(
                    new Wiring(
                        handler,
                        settings.topics(),
                        settings.replyTopics(),
                        consumer,
                        clients::transactionalProducer,
                        new AdminCluster(admin),
                        stateAccess(handler, states.get(handler.puzzle()), clients),
                        meters,
                        budget.batchBytes(),
                        System::nanoTime));
        threads.add(new LoopThread(handler.puzzle() + "-" + index, clients, newLoop, ended));
      }
    }
    return threads;
  }

  private @Nullable StateAccess stateAccess(
      Handler handler, @Nullable StateTopic topic, Clients clients) {
    if (topic == null || !(handler instanceof Handler.Stateful stateful)) {
      return null;
    }
    var cache = new DerivedCache(budget.derivedCacheBytes());
    long quota =
        requireNonNullElse(settings.stateLimits().quotaBytes(), budget.quota(topic.homes()));
    Supplier<Store> stores = () -> new Store(cache, stateful::footprint, quota);
    return new StateAccess(
        topic.name(), topic.homes(), stateful.noun(), stores, clients.stateReader());
  }
}
