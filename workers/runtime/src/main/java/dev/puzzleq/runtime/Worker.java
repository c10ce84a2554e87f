package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.StateTopic;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The loops of one process, from start to stop. {@link Startup} prepares the topics, {@link Loops}
 * starts the loops, and {@link Supervisor} watches them. If one part cannot go on, all stop.
 */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final WorkerSettings settings;
  private final List<Handler> handlers;
  private final Loops loops;
  private final Lifetime lifetime = new Lifetime();
  private final Supervisor supervisor = new Supervisor(lifetime);
  private final Startup startup;
  private final RequestWatch requestWatch;

  private Worker(
      WorkerSettings settings, List<Handler> handlers, @Nullable MeterRegistry registry) {
    this.settings = settings;
    this.handlers = List.copyOf(handlers);
    this.loops = new Loops(settings, this.handlers, registry);
    this.startup = new Startup(settings, this.handlers, loops, lifetime);
    Clients.producerConfig(settings.clients()); // refuses timeouts that do not go together
    MeterRegistry meters = requireNonNullElseGet(registry, CompositeMeterRegistry::new);
    this.requestWatch = new RequestWatch(settings.topics(), puzzles(), meters);
    Gauge.builder("puzzleq.build.info", () -> 1)
        .description("Always 1; the label is the release that is running")
        .tag("version", version())
        .register(meters);
    Gauge.builder("puzzleq.ready", () -> supervisor.isReady() ? 1 : 0)
        .description("1 while /health/ready answers 200")
        .register(meters);
  }

  /** Returns at once; the worker waits for Kafka for as long as it takes. */
  public static Worker start(
      WorkerSettings settings, List<Handler> handlers, @Nullable MeterRegistry registry) {
    var worker = new Worker(settings, handlers, registry);
    worker.lifetime.fork("worker", worker::run);
    return worker;
  }

  /** The release that is running, or {@code dev} outside a jar. */
  public static String version() {
    return requireNonNullElse(Worker.class.getPackage().getImplementationVersion(), "dev");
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

  private List<String> puzzles() {
    return handlers.stream().map(Handler::puzzle).toList();
  }

  private void run() {
    LOG.info(
        "starting {} on {} (puzzleq {})",
        puzzles(),
        settings.clients().bootstrapServers(),
        version());
    startup.run(topicPlans(settings.topics(), handlers), this::serve);
  }

  private void serve(Admin admin, Map<String, StateTopic> states) {
    states.forEach(
        (puzzle, state) ->
            lifetime.repeat(
                puzzle + "-state-watch", new StateWatch(admin, settings.topics(), puzzle, state)));
    lifetime.repeat("request-watch", () -> requestWatch.check(admin));
    supervisor.watch(loops.start(admin, states, lifetime.ended()));
  }

  public boolean isLive() {
    return supervisor.isLive();
  }

  public boolean isReady() {
    return supervisor.isReady();
  }

  /**
   * Waits at most so long for the worker to end, and returns whether it has.
   *
   * @throws CannotRun if it ended for a reason that an operator can act on
   * @throws IllegalStateException if it ended on a bug
   */
  public boolean awaitEnd(Duration timeout) {
    return lifetime.awaitEnd(timeout);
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
    if (lifetime.end()) {
      LOG.info("stopping");
    }
    supervisor.awaitLoops();
    startup.close();
  }
}
