package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.Home;
import dev.puzzleq.runtime.state.Store;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** Owns one thread's metrics. Jobs are counted when they commit, so each is counted once. */
public final class Meters {
  private final Counter successes;
  private final Map<ErrorCode, Counter> errors = new EnumMap<>(ErrorCode.class);
  private final Counter forwards;
  private final Counter deadLetters;
  private final Counter aborts;
  private final Counter lost;
  private final Counter restored;
  private final Timer commits;
  private final Timer waits;
  private final Timer solves;
  private volatile long lag;
  private volatile long restoreLeft;
  private volatile long heldBytes;
  private volatile long partitions;
  private volatile long keys;
  private volatile long usedBytes;
  private volatile double fullest;
  private volatile long waitingForOffset;
  private volatile long waitingForState;
  private volatile long receipts;
  private volatile double fullestReceipts;

  private final MeterRegistry registry;
  private final Tags tags;

  public Meters(MeterRegistry registry, Handler handler, ThreadIds ids) {
    this.registry = registry;
    String thread = (ids.queue().equals(handler.name()) ? "" : "slow-") + ids.thread();
    this.tags = Tags.of("puzzle", handler.name(), "thread", thread);
    successes = outcome("ok");
    for (ErrorCode code : ErrorCode.values()) {
      errors.put(code, outcome(code.name()));
    }
    forwards =
        counter("forwards", "Jobs forwarded to their key's home, or to the topic for slow jobs");
    deadLetters = counter("dead.letters", "Dead letters written");
    aborts = counter("aborts", "Failures after which uncommitted work was dropped and redone");
    lost = counter("lost.jobs", "Offsets that retention deleted before they were read");
    restored = counter("restored.records", "State records read by restores");
    commits =
        histogram(
            "commit", "Time to send and commit a transaction", 5, 10, 25, 50, 100, 250, 1000, 5000);
    waits =
        histogram(
            "wait", "Time from a job's timestamp to its start", 10, 100, 1000, 10_000, 60_000);
    solves = histogram("solve", "Time to read, solve and encode a job", 1, 10, 100, 1000, 10_000);
    gauge("lag", "Offsets still to be run on the assigned partitions", m -> m.lag);
    gauge("partitions", "Request partitions assigned", m -> m.partitions);
    waiting("offset", m -> m.waitingForOffset);
    waiting("state", m -> m.waitingForState);
    if (handler instanceof Handler.Stateful) {
      gauge("receipts", "Receipts held, those past their window included", m -> m.receipts);
      gauge(
          "receipts.used.ratio",
          "Share of its quota that receipts within their window take on the fullest partition",
          m -> m.fullestReceipts);
      gauge(
          "restore.remaining",
          "Offsets left in the state partitions being restored",
          m -> m.restoreLeft);
      gauge("keys", "Keys that have state", m -> m.keys);
      gauge("capacity.used.bytes", "Bytes charged to the quotas", m -> m.usedBytes);
      gauge(
          "capacity.used.ratio",
          "Share of its quota that the fullest partition uses",
          m -> m.fullest);
    }
  }

  void ran(long waitedMillis, long nanos) {
    waits.record(waitedMillis, TimeUnit.MILLISECONDS);
    solves.record(nanos, TimeUnit.NANOSECONDS);
  }

  void committed(List<Lane> lanes, long nanos) {
    commits.record(nanos, TimeUnit.NANOSECONDS);
    for (Lane lane : lanes) {
      successes.increment(lane.output().successes());
      lane.output()
          .errors()
          .forEach((code, count) -> requireNonNull(errors.get(code)).increment(count));
      forwards.increment(lane.output().forwards());
      deadLetters.increment(lane.output().deadLetters());
    }
  }

  void aborted() {
    aborts.increment();
  }

  void lost(long offsets) {
    lost.increment((double) offsets);
  }

  void restored(int records) {
    restored.increment(records);
  }

  /** The heap that the thread's receipts and entries take. */
  public long heldBytes() {
    return heldBytes;
  }

  void restoring(long offsetsLeft, Collection<Lane> lanes) {
    heldBytes =
        Lanes.homesOf(lanes).stream()
            .mapToLong(it -> it.store().heldBytes() + it.receipts().usedBytes())
            .sum();
    restoreLeft = Math.max(0, offsetsLeft);
  }

  void sample(Lanes lanes) {

    lag = lanes.all().stream().mapToLong(Lane::lag).sum();
    partitions = lanes.all().size();
    waitingForOffset = lanes.in(Lane.Phase.WAITING_FOR_OFFSET).size();
    waitingForState = lanes.in(Lane.Phase.RESTORING).size();
    List<Home> running = Lanes.homesOf(lanes.in(Lane.Phase.RUNNING));
    receipts = running.stream().mapToLong(it -> it.receipts().count()).sum();
    fullestReceipts =
        running.stream()
            .mapToDouble(it -> it.receipts().usedShare(it.clock().present()))
            .max()
            .orElse(0);
    List<Store> stores = Lanes.homesOf(lanes.all()).stream().map(Home::store).toList();
    keys = stores.stream().mapToLong(Store::keys).sum();
    usedBytes = stores.stream().mapToLong(Store::usedBytes).sum();
    fullest = stores.stream().mapToDouble(Store::usedShare).max().orElse(0);
  }

  private Timer histogram(String name, String description, long... boundsInMillis) {
    return Timer.builder("puzzleq." + name)
        .description(description)
        .serviceLevelObjectives(
            LongStream.of(boundsInMillis).mapToObj(Duration::ofMillis).toArray(Duration[]::new))
        .tags(tags)
        .register(registry);
  }

  private void waiting(String what, ToDoubleFunction<Meters> read) {
    Gauge.builder("puzzleq.partitions.waiting", this, read)
        .description("Assigned partitions that cannot run jobs yet")
        .tags(tags)
        .tag("for", what)
        .register(registry);
  }

  private Counter outcome(String outcome) {
    return Counter.builder("puzzleq.jobs")
        .description("Jobs answered")
        .tags(tags)
        .tag("outcome", outcome)
        .register(registry);
  }

  private Counter counter(String name, String description) {
    return Counter.builder("puzzleq." + name)
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private void gauge(String name, String description, ToDoubleFunction<Meters> read) {
    Gauge.builder("puzzleq." + name, this, read)
        .description(description)
        .tags(tags)
        .register(registry);
  }
}
