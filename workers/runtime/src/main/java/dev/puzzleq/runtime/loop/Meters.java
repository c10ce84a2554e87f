package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.Output;
import dev.puzzleq.runtime.state.Home;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Owns one thread's metrics. Jobs are counted when they commit, so each is counted once. */
public final class Meters {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 60_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final Map<String, Counter> ofOutput = new HashMap<>();
  final Counter aborts;
  final Counter lost;
  final Counter restored;
  private final Timer commits;
  private final Timer waits;
  private final Timer solves;
  private volatile long heldBytes;

  /** Only the loop may look at its lanes, so it copies each gauge's value out now and then. */
  private final List<Consumer<Lanes>> samplers = new ArrayList<>();

  private final MeterRegistry registry;
  private final Tags tags;

  public Meters(MeterRegistry registry, Handler handler, ThreadIds ids) {
    this.registry = registry;
    String thread = (ids.queue().equals(handler.name()) ? "" : "slow-") + ids.thread();
    this.tags = Tags.of("puzzle", handler.name(), "thread", thread);
    Stream.concat(Stream.of(Output.OK), Stream.of(ErrorCode.values()).map(ErrorCode::name))
        .forEach(it -> ofOutput.put(it, counter("jobs", "Jobs answered", "outcome", it)));
    ofOutput.put(
        Output.FORWARD,
        counter("forwards", "Jobs forwarded to their key's home, or to the topic for slow jobs"));
    ofOutput.put(Output.DEAD_LETTER, counter("dead.letters", "Dead letters written"));
    aborts = counter("aborts", "Failures after which uncommitted work was dropped and redone");
    lost = counter("lost.jobs", "Offsets that retention deleted before they were read");
    restored = counter("restored.records", "State records read by restores");
    commits = histogram("commit", "Time to send and commit a transaction");
    waits = histogram("wait", "Time from a job's timestamp to its start");
    solves = histogram("solve", "Time to read, solve and encode a job");
    gauge(
        "lag",
        "Offsets still to be run on the assigned partitions",
        it -> it.all().stream().mapToLong(Lane::lag).sum());
    gauge("partitions", "Request partitions assigned", it -> it.all().size());
    String waiting = "Assigned partitions that cannot run jobs yet";
    gauge(
        "partitions.waiting",
        waiting,
        it -> it.in(Lane.Phase.WAITING_FOR_OFFSET).size(),
        "for",
        "offset");
    gauge("partitions.waiting", waiting, it -> it.in(Lane.Phase.RESTORING).size(), "for", "state");
    if (handler instanceof Handler.Stateful) {
      sum(
          "restore.remaining",
          "Offsets left in the state partitions being restored",
          Home::leftToRestore);
      sum("keys", "Keys that have state", it -> it.store().keys());
      sum("capacity.used.bytes", "Bytes charged to the quotas", it -> it.store().usedBytes());
      sum(
          "receipts",
          "Receipts held, those past their window included",
          it -> it.receipts().count());
      max(
          "capacity.used.ratio",
          "Share of its quota that the fullest partition uses",
          it -> it.store().usedShare());
      max(
          "receipts.used.ratio",
          "Share of its quota that receipts within their window take on the fullest partition",
          it -> it.receipts().usedShare(it.clock().present()));
    }
  }

  void ran(long waitedMillis, long nanos) {
    waits.record(waitedMillis, TimeUnit.MILLISECONDS);
    solves.record(nanos, TimeUnit.NANOSECONDS);
  }

  void committed(List<Lane> lanes, long nanos) {
    commits.record(nanos, TimeUnit.NANOSECONDS);
    for (Lane lane : lanes) {
      lane.output()
          .tally()
          .forEach((kind, count) -> requireNonNull(ofOutput.get(kind)).increment(count[0]));
    }
  }

  /** The heap that the thread's receipts and entries take. */
  public long heldBytes() {
    return heldBytes;
  }

  void noteHeap(List<Home> homes) {
    heldBytes =
        homes.stream().mapToLong(it -> it.store().heldBytes() + it.receipts().usedBytes()).sum();
  }

  void sample(Lanes lanes) {
    samplers.forEach(sampler -> sampler.accept(lanes));
  }

  private Timer histogram(String name, String description) {
    return Timer.builder("puzzleq." + name)
        .description(description)
        .serviceLevelObjectives(BUCKETS)
        .tags(tags)
        .register(registry);
  }

  private Counter counter(String name, String description, String... moreTags) {
    return Counter.builder("puzzleq." + name)
        .description(description)
        .tags(tags.and(moreTags))
        .register(registry);
  }

  private void sum(String name, String description, ToDoubleFunction<Home> read) {
    gauge(name, description, lanes -> lanes.homes().stream().mapToDouble(read).sum());
  }

  private void max(String name, String description, ToDoubleFunction<Home> read) {
    gauge(name, description, it -> it.runningHomes().stream().mapToDouble(read).max().orElse(0));
  }

  private void gauge(
      String name, String description, ToDoubleFunction<Lanes> read, String... moreTags) {
    var value = new AtomicReference<>(0.0);
    samplers.add(lanes -> value.set(read.applyAsDouble(lanes)));
    Gauge.builder("puzzleq." + name, value::get)
        .description(description)
        .tags(tags.and(moreTags))
        .register(registry);
  }
}
