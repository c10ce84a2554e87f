package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.ProgressWatch;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.loop.Meters;
import dev.puzzleq.runtime.loop.Wiring;
import dev.puzzleq.runtime.state.Home;
import dev.puzzleq.runtime.state.StateTopic;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's loops, from start to stop. The worker's own thread reaches Kafka, runs the {@link
 * TopicPreparation}, starts a {@link LoopThread} for each puzzle and thread, and then watches them,
 * and the partitions that get nowhere. If one part cannot go on, all stop.
 */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private static final Duration ADMIN_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration RETRY_AFTER = Duration.ofMillis(500);
  private static final Duration WARN_EVERY = Duration.ofSeconds(10);

  /** {@code Consumer.close} can outlast its own timeout (KAFKA-17734). */
  private static final Duration SHUTDOWN_DEADLINE = Duration.ofSeconds(7);

  /** A thread that has filled the heap can spend this long in the garbage collector. */
  private static final Duration RECOVERY_DEADLINE = Duration.ofMinutes(2);

  /** How long polls take one record at a time after the heap has run out. */
  private static final Duration WARY_FOR = Duration.ofMinutes(10);

  private final WorkerSettings settings;
  private final List<Handler> handlers;
  private final TopicPreparation preparation;
  private final @Nullable MeterRegistry registry;
  private final HeapBudget heap;
  private final Map<ThreadIds, Meters> meters = new HashMap<>();
  private final String name;

  /** Completes when the worker is closed, or with the failure that ends it. */
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /** Stops the loops that are running now. A loop that cannot go on completes it with why. */
  private volatile CompletableFuture<Boolean> stop = new CompletableFuture<>();

  private volatile @Nullable Admin admin;
  private volatile List<LoopThread> loops = List.of();
  private final Map<String, ProgressWatch> progress = new ConcurrentHashMap<>();
  private final Set<String> unsafeTopics = ConcurrentHashMap.newKeySet();

  private Worker(
      WorkerSettings settings, List<Handler> handlers, @Nullable MeterRegistry registry) {
    this.settings = settings;
    this.handlers = List.copyOf(handlers);
    this.registry = registry;

    name = requireNonNullElse(settings.instanceId(), UUID.randomUUID().toString());
    var own = new ThreadIds(settings.topics(), name, version(), "worker", 0);
    preparation = new TopicPreparation(settings, this.handlers, new Clients(settings, own, null));
    int stateful = (int) handlers.stream().filter(Handler.Stateful.class::isInstance).count();
    heap = new HeapBudget(Runtime.getRuntime().maxMemory(), settings.threads(), stateful);
    heap.checkHolds(handlers.size());
    Clients.producerConfig(settings.clients()); // refuses timeouts that do not go together
    register(requireNonNullElseGet(registry, CompositeMeterRegistry::new));
  }

  /** Returns at once; the worker waits for Kafka for as long as it takes. */
  public static Worker start(
      WorkerSettings settings, List<Handler> handlers, @Nullable MeterRegistry registry) {
    var worker = new Worker(settings, handlers, registry);
    var thread = new Thread(worker::run, "worker");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, why) -> worker.ended.completeExceptionally(why));
    thread.start();
    return worker;
  }

  /** The release that is running, or {@code dev} outside a jar. */
  public static String version() {
    return requireNonNullElse(Worker.class.getPackage().getImplementationVersion(), "dev");
  }

  private void register(MeterRegistry all) {
    Gauge.builder("puzzleq.build.info", () -> 1)
        .description("Always 1; the label is the release that is running")
        .tag("version", version())
        .register(all);
    Gauge.builder("puzzleq.ready", () -> isReady() ? 1 : 0)
        .description("1 while /health/ready answers 200")
        .register(all);
    Gauge.builder("puzzleq.unsafe.topics", unsafeTopics::size)
        .description("Topics whose cleanup.policy would lose data")
        .register(all);
    for (Handler handler : handlers) {
      Gauge.builder("puzzleq.blocked.seconds", () -> longest(handler, true))
          .description("How long an open transaction has held up jobs on any request partition")
          .tag("puzzle", handler.name())
          .register(all);
      Gauge.builder("puzzleq.stuck.seconds", () -> longest(handler, false))
          .description("How long any request partition has had jobs and got nowhere")
          .tag("puzzle", handler.name())
          .register(all);
      threadsOf(handler).forEach(ids -> meters.put(ids, new Meters(all, handler, ids)));
    }
  }

  private long longest(Handler handler, boolean blocked) {
    return handler.queues().stream()
        .map(progress::get)
        .filter(Objects::nonNull)
        .mapToLong(it -> it.longestSeconds(blocked))
        .max()
        .orElse(0);
  }

  private List<ThreadIds> threadsOf(Handler handler) {
    var threads = new ArrayList<ThreadIds>();
    for (String queue : handler.queues()) {
      int count =
          queue.equals(handler.name())
              ? settings.threads()
              : heap.slowThreads(Runtime.getRuntime().availableProcessors());
      for (int thread = 0; thread < count; thread++) {
        threads.add(new ThreadIds(settings.topics(), name, version(), queue, thread));
      }
    }
    return threads;
  }

  /**
   * A poll of records with very many headers can exhaust any heap, or be stopped by the {@link
   * BoundedConsumer} on its way there. A full heap may strike any thread, Kafka's own too. So
   * everything is then started anew, to poll one record at a time until those records are past.
   */
  private void run() {
    LOG.info(
        "starting {} on {} (puzzleq {})",
        handlers.stream().map(Handler::name).toList(),
        settings.clients().bootstrapServers(),
        version());
    boolean ranOut = false;
    boolean wary = false;
    while (!ended.isDone()) {
      try {
        if (ranOut) {
          if (wary) {
            throw heapTooSmall();
          }
          stopLoops(RECOVERY_DEADLINE);
          LOG.warn(
              "the heap ran out; starting over, to poll one record at a time for {} minutes",
              WARY_FOR.toMinutes());
          wary = true;
          ranOut = false;
        }
        serve(wary);
        stopLoops(SHUTDOWN_DEADLINE);
        wary = false;
      } catch (OutOfMemoryError e) {
        ranOut = true; // nothing more, since the heap may still be full
      }
    }
  }

  /** Returns when the worker is closed, or has been wary for long enough. */
  private void serve(boolean wary) {
    stop = new CompletableFuture<>();
    try {
      loops = patiently(cluster -> startLoops(cluster, wary)).orElse(List.of());
      long waryUntil = System.nanoTime() + WARY_FOR.toNanos();
      while (!ended.isDone() && !(wary && System.nanoTime() - waryUntil > 0)) {
        LockSupport.parkNanos(LoopThread.TICK.toNanos());
        stop.getNow(false); // throws what a loop has failed with
        loops.forEach(LoopThread::watch);
        progress.values().forEach(ProgressWatch::look);
        if (!heap.holds(meters.values().stream().mapToLong(Meters::heldBytes).sum())) {
          throw heapTooSmall();
        }
      }
    } catch (RuntimeException failure) {
      Optional<OutOfMemoryError> ranOut = Failures.find(failure, OutOfMemoryError.class);
      if (ranOut.isPresent()) {
        throw ranOut.get();
      }
      stop.complete(true);
      throw failure;
    }
  }

  private CannotRun heapTooSmall() {
    stopLoops(RECOVERY_DEADLINE);
    return heap.tooSmall(patiently(preparation::storedBytes).orElse(0L));
  }

  /** Tries the step until Kafka answers. Empty if the worker is closed first. */
  private <T> Optional<T> patiently(Function<AdminCluster, T> step) {
    long warnAt = System.nanoTime();
    while (!ended.isDone()) {
      try {
        return Optional.of(step.apply(connect()));
      } catch (KafkaException e) {
        CannotRun.throwIfFinal(e);
        if (System.nanoTime() - warnAt >= 0 && !ended.isDone()) {
          warnAt = System.nanoTime() + WARN_EVERY.toNanos();
          LOG.warn(
              "waiting for Kafka at {}: {}",
              settings.clients().bootstrapServers(),
              CannotRun.isUnresolvedHost(e) ? "no host name resolves yet" : Failures.describe(e));
        }
        awaitEnd(RETRY_AFTER);
      }
    }

    return Optional.empty();
  }

  /** The client's constructor throws while no bootstrap name resolves, as in a new cluster. */
  private AdminCluster connect() {
    try {
      Admin connected =
          requireNonNullElseGet(admin, () -> Admin.create(settings.clients().admin(ADMIN_TIMEOUT)));
      admin = connected;
      return new AdminCluster(connected);
    } catch (KafkaException e) {
      // Any other failure here is a wrong setting, such as a trust store that cannot be read.
      throw CannotRun.isUnresolvedHost(e)
          ? e
          : CannotRun.finalCause(e).orElseGet(() -> new CannotRun(Failures.describe(e), e));
    }
  }

  private List<LoopThread> startLoops(AdminCluster cluster, boolean wary) {
    Map<String, StateTopic> states = preparation.run(cluster);
    String clusterId = cluster.id();
    int pollRecords = wary ? 1 : heap.pollRecords();

    var started = new ArrayList<LoopThread>();
    for (Handler handler : handlers) {
      StateTopic state = states.get(handler.name());
      Home.Limits limits = heap.limits(settings.quotas(), state == null ? 1 : state.homes());
      for (ThreadIds ids :
          meters.keySet().stream().filter(it -> handler.queues().contains(it.queue())).toList()) {
        Function<Clients, Wiring> wiring =
            clients -> {
              BoundedConsumer consumer = clients.consumer(pollRecords, heap.pollBytes());
              return new Wiring(
                  handler,
                  state,
                  limits,
                  ids,
                  settings.replyTopics(),
                  settings.skippedJobs(),
                  consumer,
                  consumer.budget.metadataUpdates::get,
                  clients::transactionalProducer,
                  clients::stateReader,
                  cluster,
                  clusterId,
                  requireNonNull(meters.get(ids)),
                  unsafeTopics,
                  heap.batchBytes(),
                  pollRecords,
                  System::nanoTime,
                  InstantSource.system());
            };
        progress.put(
            ids.queue(), new ProgressWatch(cluster, ids.topics(), ids.queue(), System::nanoTime));
        started.add(new LoopThread(ids, new Clients(settings, ids, registry), wiring, stop));
      }
    }
    return started;
  }

  public boolean isLive() {
    return !ended.isDone() && loops.stream().allMatch(LoopThread::isLive);
  }

  public boolean isReady() {
    return isLive() && !loops.isEmpty() && loops.stream().allMatch(LoopThread::isReady);
  }

  /**
   * Waits at most so long for the worker to end, and returns whether it has.
   *
   * @throws CannotRun if it ended for a reason that an operator can act on
   * @throws IllegalStateException if it ended on a bug
   */
  public boolean awaitEnd(Duration timeout) {
    try {
      return ended.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (java.util.concurrent.TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      Optional<CannotRun> refusal = CannotRun.finalCause(e);
      throw refusal.isPresent()
          ? refusal.get()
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

  /** Lets each loop commit its batch and leave its group, but only until a deadline. */
  @Override
  public void close() {
    if (ended.complete(true)) {
      LOG.info("stopping");
    }
    stopLoops(SHUTDOWN_DEADLINE);
  }

  /** The admin client goes last, since a loop's final commit may need it. */
  private void stopLoops(Duration patience) {
    stop.complete(true);
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      for (LoopThread loop : loops) {
        loop.join(deadline);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Admin connected = admin;
    admin = null;
    if (connected != null) {
      connected.close(Duration.ofMillis(1));
    }
  }
}
