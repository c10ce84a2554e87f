package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.OffsetStamp;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.state.Home;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes lanes that cannot run yet through their first two phases, between batches and without
 * waiting for the cluster.
 *
 * <ol>
 *   <li>{@link GroupOffset} finds the group's offset, and so that the last owner's work is settled.
 *   <li>For a lane with a {@link Home}, it reads the state partition to its end. It reads in short
 *       slices, so that the running lanes and the group are served meanwhile.
 * </ol>
 */
final class Restore {
  private static final Logger LOG = LoggerFactory.getLogger(Restore.class);

  private static final long SLICE_NANOS = Duration.ofMillis(100).toNanos();
  private static final long FIRST_REPORT_NANOS = Duration.ofSeconds(5).toNanos();
  private static final Duration POLL = Duration.ofMillis(10);
  private static final Duration AFTER_A_FAILURE = Duration.ofMillis(500);

  private final Wiring wiring;
  private final Lanes lanes;
  private final RequestTopic requests;
  private final LongSupplier clock;
  private final Map<Lane, GroupOffset> offsets = new HashMap<>();
  private final Map<Lane, Pass> passes = new LinkedHashMap<>();
  private @Nullable Consumer<byte[], byte[]> reader;
  private long reportAt;

  /**
   * What the reader is assigned. Lanes that share a state partition take turns. Null if it has to
   * seek anew.
   */
  private @Nullable Map<TopicPartition, Pass> reading = Map.of();

  Restore(Wiring wiring, Lanes lanes, RequestTopic requests) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.requests = requests;
    this.clock = wiring.clock();
    reportAt = clock.getAsLong() + FIRST_REPORT_NANOS;
  }

  void advance() {
    passes.keySet().retainAll(lanes.in(Lane.Phase.RESTORING));
    offsets.keySet().retainAll(lanes.all());
    for (Lane lane : lanes.in(Lane.Phase.WAITING_FOR_OFFSET)) {
      GroupOffset search = offsets.computeIfAbsent(lane, unused -> new GroupOffset(wiring, lane));
      search.poll().ifPresent(offset -> receive(lane, offset));
    }
    long start = clock.getAsLong();
    boolean moved = true;
    while (moved && clock.getAsLong() - start < SLICE_NANOS) {
      var wanted = new HashMap<TopicPartition, Pass>();
      for (Pass pass : List.copyOf(passes.values())) {
        if (pass.needsRecords()) {
          wanted.putIfAbsent(pass.home.partition(), pass);
        }
      }
      moved = read(wanted);
    }
    wiring.meters().noteHeap(lanes.homes());
  }

  /** Returns whether it got anywhere. An empty poll proves nothing: only the positions count. */
  private boolean read(Map<TopicPartition, Pass> wanted) {
    ConsumerRecords<byte[], byte[]> records = ConsumerRecords.empty();
    try {
      if (!wanted.equals(reading)) {
        reader().assign(wanted.keySet());
        wanted.forEach((partition, pass) -> reader().seek(partition, pass.home.knownTo()));
        reading = wanted;
      }
      records = wanted.isEmpty() ? records : reader().poll(POLL);
    } catch (KafkaException e) {
      CannotRun.throwIfFinal(e);
      LOG.warn("could not read {}; trying again: {}", wanted.keySet(), Failures.describe(e));
      wanted.values().forEach(pass -> pass.beginAgain(AFTER_A_FAILURE));
    }
    wiring.meters().restored.increment(records.count());
    for (var next : records.nextOffsets().entrySet()) {
      Home home = requireNonNull(wanted.get(next.getKey())).home;
      home.restore(records.records(next.getKey()), next.getValue().offset());
    }
    return !records.nextOffsets().isEmpty();
  }

  /** Says in the log what lanes wait for, once that is longer than a start usually takes. */
  void reportLongWaits(long now) {
    if (offsets.isEmpty() && passes.isEmpty()) {
      reportAt = now + FIRST_REPORT_NANOS;
    } else if (now - reportAt >= 0) {
      reportAt = now + Duration.ofSeconds(30).toNanos();
      offsets.forEach(
          (lane, it) -> LOG.info("{} is waiting for {}", lane.partition(), it.awaited()));
      for (Pass pass : passes.values()) {
        pass.beginAgain(Duration.ZERO); // an unclean election can move the end back
        LOG.info(
            "{} is waiting for its state to be read to the end. If puzzleq_restore_remaining stands still, look for a hanging transaction",
            pass.lane.partition());
      }
    }
  }

  private void receive(Lane lane, OffsetAndMetadata offset) {
    offsets.remove(lane);
    OffsetStamp stamp = OffsetStamp.of(offset);
    boolean stale = stamp.isOfEarlierTopicThan(wiring.clusterId(), requests.id());
    lane.offsetFound(stale ? 0 : offset.offset());
    boolean byHand = stamp.isByHand() && lane.groupOffset() > 0;
    Optional<Home> home = lane.home();
    if (home.isPresent()) {
      passes.put(lane, new Pass(lane, home.get(), byHand));
      return;
    }
    if (byHand) {
      LOG.info(
          "{} goes on from offset {}, which was set by hand", lane.partition(), offset.offset());
    }
    lane.restored(lane.groupOffset(), false);
  }

  private Consumer<byte[], byte[]> reader() {
    if (reader == null) {
      reader = wiring.stateReaders().get();
    }
    return reader;
  }

  void close() {
    wiring.meters().noteHeap(List.of());
    if (reader != null) {
      reader.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** One lane's way from the offset that its home knows to the end of its state partition. */
  private final class Pass {
    private record Range(long start, long end) {}

    private final Lane lane;
    private final Home home;
    private final boolean offsetIsByHand;
    private final Question<Range> question = new Question<>(clock);
    private final long beganAt = clock.getAsLong();
    private final boolean fromStart;
    private boolean knowsItsEnd;

    Pass(Lane lane, Home home, boolean offsetIsByHand) {
      this.lane = lane;
      this.home = home;
      this.offsetIsByHand = offsetIsByHand;
      this.fromStart = home.knownTo() == 0;
    }

    /** Asks where its end is, and starts the lane once it is there. */
    boolean needsRecords() {
      if (!knowsItsEnd) {
        Optional<Range> range = question.poll(this::askForTheRange);
        range.ifPresent(it -> home.beginRestore(it.start(), it.end()));
        knowsItsEnd = range.isPresent();
      }
      if (knowsItsEnd && home.leftToRestore() == 0) {
        finish();
      }
      return knowsItsEnd && home.leftToRestore() > 0;
    }

    /**
     * The end to reach is the high watermark. The last stable offset would stop short of commits
     * that lie behind an open transaction (KAFKA-10167).
     */
    private CompletableFuture<Range> askForTheRange() {
      Cluster cluster = wiring.cluster();
      return cluster
          .offsetLater(Cluster.Mark.START, home.partition())
          .thenCombine(
              cluster.offsetLater(Cluster.Mark.HIGH_WATERMARK, home.partition()), Range::new)
          .thenCombine(
              cluster.describeLater(home.topic().name()),
              (range, topic) -> {
                home.topic().check(topic);
                return range;
              });
    }

    void beginAgain(Duration after) {
      question.waitFor(after);
      knowsItsEnd = false;
      reading = null;
    }

    private void finish() {
      if (!home.finishRestore()) {
        LOG.warn("{} does not add up to its checksum; reading it all again", home.partition());
        beginAgain(Duration.ZERO);
        return;
      }
      passes.remove(lane);
      start();
      if (fromStart && home.store().keys() > 0) {
        LOG.info(
            "restored {} keys from {} in {} ms",
            home.store().keys(),
            home.partition(),
            Duration.ofNanos(clock.getAsLong() - beganAt).toMillis());
      }
    }

    /**
     * The group's offset can expire or be reset, and no job may run twice, so a lane never starts
     * before its recorded position. It starts beyond that only if an operator has moved the offset
     * there, or if it only forwards, and so has no state that could have fallen behind.
     */
    private void start() {
      long recorded = home.nextOffset(requests.id());
      long group = lane.groupOffset();
      boolean skips = offsetIsByHand && group > recorded;
      if (skips) {
        LOG.warn(
            "skipping up to {} jobs: offsets {} to {} of {}, since the group's offset was set by hand",
            group - recorded,
            recorded,
            group - 1,
            lane.partition());
      } else if (group > recorded && !home.onlyForwards()) {
        LOG.warn(
            "{} has lost its last records; to make up for them, offsets {} to {} of {} are run and answered again",
            home.partition(),
            recorded,
            group - 1,
            lane.partition());
      }
      lane.restored(skips || home.onlyForwards() ? Math.max(recorded, group) : recorded, skips);
    }
  }
}
