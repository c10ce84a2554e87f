package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.job.Destinations;
import dev.puzzleq.runtime.job.FailedSend;
import dev.puzzleq.runtime.job.JobRunner;
import dev.puzzleq.runtime.job.Output;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread's work: poll and compute until no more input is waiting, then commit. An idle loop so
 * answers at once, and a busy one batches by itself.
 */
public final class Loop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  private static final Duration IDLE_POLL = Duration.ofSeconds(1);
  private static final Duration JOINING_POLL = Duration.ofMillis(20);
  private static final long BATCH_NANOS = Duration.ofMillis(200).toNanos();
  private static final long SETTLING_NANOS = Duration.ofMillis(4).toNanos();
  private static final long HOUSEKEEPING_NANOS = Duration.ofMillis(500).toNanos();

  /** Output is sent ahead of the commit once it has reached this fraction of its limit. */
  private static final int EARLY_SHARE = 32;

  private final Wiring wiring;
  private final Consumer<byte[], byte[]> consumer;
  private final LongSupplier clock;
  private final Meters meters;
  private final Lanes lanes;
  private final Restore restore;
  private final Transactions transactions;
  private final Destinations destinations;
  private final JobRunner runner;
  private final Retries retries;

  private boolean inBatch;
  private long batchStart;
  private long committedAt;
  private long housekeptAt;
  private volatile boolean ready;

  public Loop(Wiring wiring) {
    this.wiring = wiring;
    StateAccess state = wiring.state();
    consumer = wiring.consumer();
    clock = wiring.clock();
    meters = wiring.meters();
    lanes = new Lanes(consumer, wiring.cluster(), meters);
    restore = new Restore(consumer, wiring.cluster(), lanes, state, meters, clock);
    transactions = new Transactions(wiring.producers(), state);
    destinations = new Destinations(wiring.cluster(), wiring.replyTopics(), clock);
    runner =
        new JobRunner(
            wiring.handler(), wiring.topics(), state == null ? null : state.homes(), destinations);
    retries = new Retries(clock);
    housekeptAt = clock.getAsLong();
    committedAt = housekeptAt;
    consumer.subscribe(List.of(wiring.topics().requests(wiring.handler().puzzle())), lanes);
  }

  /** In its group, with every assigned partition restored. Any thread may ask. */
  public boolean isReady() {
    return ready;
  }

  /**
   * One turn, which polls the group once. Throws {@link CannotRun} if there is no use in another.
   */
  public void step() {
    try {
      boolean jobsCame = lanes.poll(pollTimeout());
      lanes.checkIntact();
      if (!ready) {
        destinations.redoing();
      }
      if (jobsCame) {
        destinations.newJobs();
      }
      if (transactions.isOpen() || openProducer()) {
        boolean full = compute();
        if (inBatch && (full || (!jobsCame && unsettledNanos() == 0))) {
          commit();
        }
        if (!inBatch) {
          restore.advance();
          keepHouse();
        }
      }
    } catch (KafkaException | IllegalStateException failure) {
      recover(failure);
    }
    ready = lanes.joined() && transactions.isOpen() && lanes.firstUnstarted() == null;
  }

  private Duration pollTimeout() {
    if (!transactions.isOpen()) {
      return JOINING_POLL;
    }
    if (inBatch) {
      return Duration.ofMillis((unsettledNanos() + 999_999) / 1_000_000);
    }
    if (lanes.firstUnstarted() != null) {
      return Duration.ZERO;
    }
    // Long polls spare an idle worker's CPU; short ones let one that was just busy stop at once.
    return clock.getAsLong() - committedAt > 3 * IDLE_POLL.toNanos()
        ? IDLE_POLL
        : IDLE_POLL.dividedBy(10);
  }

  /**
   * A commit returns before its markers are written. A transaction that begins before they are is
   * put off by the broker for 20 ms, so it is quicker to gather jobs for a moment first.
   */
  private long unsettledNanos() {
    return Math.max(0, SETTLING_NANOS - (clock.getAsLong() - committedAt));
  }

  /** Two workers with one instance id would fence each other for ever, unless only a member may. */
  private boolean openProducer() {
    if (!lanes.joined() || !retries.isDue()) {
      return false;
    }
    ConsumerGroupMetadata self = consumer.groupMetadata();
    if (self.groupInstanceId().isPresent() && !wiring.cluster().isMember(self)) {
      return false;
    }
    transactions.open();
    return true;
  }

  /** Runs the waiting jobs. Returns true if it stopped because the batch is as large as allowed. */
  private boolean compute() {
    if (!lanes.hasBacklog()) {
      return false;
    }
    long start = clock.getAsLong();
    if (!inBatch) {
      inBatch = true;
      batchStart = start;
    }
    long bytes = 0;
    for (Lane lane : lanes.all()) {
      bytes += lane.pendingBytes();
    }
    long limit = retries.shrink(wiring.batchBytes());
    long now = start;
    int jobs = 0;
    boolean full = false;
    for (Lane lane : lanes.all()) {
      while (!full && !lane.waiting.isEmpty()) {
        bytes -= lane.pendingBytes();
        runner.run(lane.waiting.remove(), lane.store, lane.output);
        bytes += lane.pendingBytes();
        jobs++;
        now = clock.getAsLong();
        full = bytes >= limit || now - batchStart >= BATCH_NANOS;
      }
    }
    meters.ran(jobs, now - start);
    // Many quick jobs: the broker can work on their replies while we compute. Not after a failure,
    // in case that was a slow job that outlasted the transaction.
    if (transactions.hasBegun()
        || (bytes >= wiring.batchBytes() / EARLY_SHARE && retries.isCalm())) {
      for (Lane lane : lanes.all()) {
        if (lane.advanced()) {
          transactions.send(lane);
        }
      }
    }
    return full;
  }

  private void commit() {
    inBatch = false;
    List<Lane> advanced = lanes.all().stream().filter(Lane::advanced).toList();
    if (advanced.isEmpty()) {
      return;
    }
    long start = clock.getAsLong();
    transactions.commit(advanced, consumer.groupMetadata());
    committedAt = clock.getAsLong();
    meters.committed(advanced, committedAt - start);
    for (Lane lane : advanced) {
      lane.committed = lane.next();
      lane.output = new Output();
      lane.inTransaction = false;
    }
    retries.succeeded();
  }

  /** Offsets that moved with no job to show are committed too, or lag would never reach 0. */
  private void keepHouse() {
    if (clock.getAsLong() - housekeptAt >= HOUSEKEEPING_NANOS) {
      housekeptAt = clock.getAsLong();
      commit();
      meters.sample(lanes);
    }
  }

  /** The one way back from every failure: a new producer, and every lane again from Kafka. */
  private void recover(RuntimeException failure) {
    Optional<FailedSend> send =
        Optional.ofNullable(transactions.close()).or(() -> FailedSend.denial(failure));
    inBatch = false;
    lanes.reset();
    meters.aborted();
    if (send.isEmpty()) {
      retries.failed(failure);
    } else if (destinations.learn(send.get(), isOwn(send.get().topic()))) {
      LOG.info(
          "redoing the batch after a failed send to {}: {}",
          send.get().topic(),
          Failures.describe(send.get().cause()));
    } else {
      retries.failed(new KafkaException(send.get().cause()));
    }
  }

  private boolean isOwn(String topic) {
    Topics topics = wiring.topics();
    String puzzle = wiring.handler().puzzle();
    return List.of(
            topics.requests(puzzle),
            topics.responses(puzzle),
            topics.state(puzzle),
            topics.deadLetters())
        .contains(topic);
  }

  /** Commits the batch in hand. Jobs that were polled and not run are left to the next owner. */
  public void finish() {
    ready = false;
    try {
      if (transactions.isOpen()) {
        commit();
      }
    } catch (KafkaException | IllegalStateException failure) {
      LOG.warn("the last batch will be redone: {}", Failures.describe(failure));
    }
  }

  @Override
  public void close() {
    ready = false;
    transactions.close();
    consumer.close(CloseOptions.timeout(Duration.ofSeconds(3)));
    StateAccess state = wiring.state();
    if (state != null) {
      state.reader().close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
