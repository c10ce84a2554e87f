package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.OffsetStamp;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.state.Home;
import java.time.Duration;
import java.util.Comparator;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes lanes that cannot run yet through their first two phases, between batches and without
 * waiting for the cluster.
 *
 * <ol>
 *   <li>{@link GroupOffsets} finds the group's offset, and so that the last owner's work is
 *       settled.
 *   <li>For a lane with a {@link Home}, it reads the state partition to its end. It reads for one
 *       lane at a time, the one with least left, and in short slices, so that the running lanes and
 *       the group are served meanwhile.
 * </ol>
 */
final class Restore {
  private static final Logger LOG = LoggerFactory.getLogger(Restore.class);

  private static final long SLICE_NANOS = Duration.ofMillis(100).toNanos();
  private static final Duration POLL = Duration.ofMillis(10);

  /** After this long with no progress, another lane gets the reader. */
  private static final long PATIENCE_NANOS = Duration.ofMillis(500).toNanos();

  /** Well over the time that a dead worker's open transaction can hold a reader up. */
  private static final long STUCK_NANOS = Duration.ofSeconds(60).toNanos();

  private final Wiring wiring;
  private final Lanes lanes;
  private final RequestTopic requests;
  private final LongSupplier clock;
  private final GroupOffsets offsets;
  private final Map<Lane, Pass> passes = new LinkedHashMap<>();
  private @Nullable Consumer<byte[], byte[]> reader;
  private @Nullable Pass reading;

  Restore(Wiring wiring, Lanes lanes, RequestTopic requests) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.requests = requests;
    this.clock = wiring.clock();
    this.offsets = new GroupOffsets(wiring, this::receive);
  }

  void advance() {
    passes.keySet().retainAll(lanes.in(Lane.Phase.RESTORING));
    offsets.find(lanes.in(Lane.Phase.WAITING_FOR_OFFSET));
    long start = clock.getAsLong();
    Pass next;
    do {
      next =
          passes.values().stream()
              .filter(Pass::knowsItsEnd)
              .min(Comparator.<Pass>comparingInt(pass -> pass.setbacks).thenComparing(Pass::left))
              .orElse(null);
    } while (next != null && next.read() && clock.getAsLong() - start < SLICE_NANOS);
    if (passes.isEmpty() && reading != null) {
      reading = null;
      reader().unsubscribe();
    }
    wiring.meters().restoring(passes.values().stream().mapToLong(Pass::left).sum(), lanes.all());
  }

  /** Says in the log what lanes wait for, once that is longer than a start usually takes. */
  void reportLongWaits(long now) {
    for (Lane lane : lanes.all()) {
      if (lane.isDueAReport(now)) {
        LOG.info(
            "{} is waiting for {}",
            lane.partition(),
            lane.phase() == Lane.Phase.RESTORING
                ? "its state to be read to the end"
                : offsets.waitOf(lane));
      }
    }
  }

  private void receive(Lane lane, OffsetAndMetadata offset) {
    OffsetStamp stamp = OffsetStamp.of(offset);
    boolean stale = stamp.isOfEarlierTopicThan(wiring.clusterId(), requests.id());
    lane.offsetFound(stale ? 0 : offset.offset());
    boolean byHand = stamp.isByHand() && lane.groupOffset() > 0;
    Optional<Home> state = lane.home();
    if (state.isPresent()) {
      passes.put(lane, new Pass(lane, state.get(), byHand));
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
    wiring.meters().restoring(0, List.of());
    if (reader != null) {
      reader.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** One lane's way from the offset that its state knows to the end of its state partition. */
  private final class Pass {
    private record Range(long start, long end) {}

    private final Lane lane;
    private final Home state;
    private final boolean offsetIsByHand;
    private final Question<Range> question = new Question<>(clock);
    private final long beganAt = clock.getAsLong();
    private final boolean fromStart;

    /** Negative until the cluster has told. */
    private long end = -1;

    private long progressAt;
    private long turnBeganAt;
    private long stuckAt = -1;
    private boolean positioned;

    /** How often in a row this pass has had the reader and got nowhere. */
    private int setbacks;

    Pass(Lane lane, Home state, boolean offsetIsByHand) {
      this.offsetIsByHand = offsetIsByHand;
      this.lane = lane;
      this.state = state;
      this.fromStart = state.knownTo() == 0;
    }

    long left() {
      return Math.max(0, end - state.knownTo());
    }

    boolean knowsItsEnd() {
      if (end < 0) {
        question.poll(this::askForTheRange).ifPresent(this::aimAt);
        progressAt = clock.getAsLong();
      }
      return end >= 0;
    }

    private void aimAt(Range range) {
      end = range.end();
      state.beginRestore(range.start(), end);
    }

    /**
     * The end to reach is the high watermark. The last stable offset would stop short of commits
     * that lie behind an open transaction (KAFKA-10167).
     */
    private CompletableFuture<Range> askForTheRange() {
      return offsetOf(Cluster.Mark.START)
          .thenCombine(offsetOf(Cluster.Mark.HIGH_WATERMARK), Range::new)
          .thenCombine(
              wiring.cluster().describeLater(state.topic().name()),
              (range, topic) -> {
                state.topic().checkIsStill(topic);
                return range;
              });
    }

    private CompletableFuture<Long> offsetOf(Cluster.Mark mark) {
      return wiring
          .cluster()
          .offsetsOf(mark, List.of(state.partition()))
          .thenApply(offsets -> requireNonNull(offsets.get(state.partition())));
    }

    /** Has the next read begin by asking for the end. */
    private void beginAgain() {
      end = -1;
      positioned = false;
    }

    /** Returns whether it got anywhere. An empty poll proves nothing: only the position counts. */
    boolean read() {
      if (left() == 0) {
        finish();
        return true;
      }
      ConsumerRecords<byte[], byte[]> records = poll();
      long before = state.knownTo();
      OffsetAndMetadata next = records.nextOffsets().get(state.partition());
      state.restore(records, next == null ? before : next.offset());
      wiring.meters().restored(records.count());
      long now = clock.getAsLong();
      if (state.knownTo() > before) {
        progressAt = now;
        turnBeganAt = now;
        setbacks = 0;
      } else if (now - turnBeganAt > PATIENCE_NANOS * (setbacks + 1)) {
        turnBeganAt = now;
        setbacks++;
        if (now - progressAt > STUCK_NANOS) {
          giveUpAsStuck();
        }
      }
      return state.knownTo() > before;
    }

    private ConsumerRecords<byte[], byte[]> poll() {
      try {
        if (!equals(reading) || !positioned) {
          reader().assign(List.of(state.partition()));
          reader().seek(state.partition(), state.knownTo());
          reading = this;
          positioned = true;
          turnBeganAt = clock.getAsLong();
        }
        return reader().poll(POLL);
      } catch (KafkaException e) {
        CannotRun.throwIfFinal(e);
        LOG.warn("could not read {}; trying again: {}", state.partition(), Failures.describe(e));
        question.waitFor(Duration.ofNanos(PATIENCE_NANOS));
        beginAgain();
      }
      return ConsumerRecords.empty();
    }

    /** The first time, the broker may merely be away. The pass goes on only once it is back. */
    private void giveUpAsStuck() {
      String stuck =
          "the restore of %s is stuck at offset %d; look for a hanging transaction"
              .formatted(state.partition(), state.knownTo());
      if (stuckAt == state.knownTo()) {
        throw new CannotRun(stuck);
      }
      LOG.warn("{}", stuck);
      stuckAt = state.knownTo();
      setbacks = 0;
      beginAgain();
    }

    private void finish() {
      if (!state.finishRestore()) {
        LOG.warn("{} does not add up to its checksum; reading it all again", state.partition());
        beginAgain();
        return;
      }
      passes.remove(lane);
      start();
      if (fromStart && state.store().keys() > 0) {
        LOG.info(
            "restored {} keys from {} in {} ms",
            state.store().keys(),
            state.partition(),
            Duration.ofNanos(clock.getAsLong() - beganAt).toMillis());
      }
    }

    /**
     * The group's offset can expire or be reset, and no job may run twice, so a lane never starts
     * before its recorded position. It starts beyond that only if an operator has moved the offset
     * there, or if it only forwards, and so has no state that could have fallen behind.
     */
    private void start() {
      long recorded = state.nextOffset(requests.id());
      long group = lane.groupOffset();
      boolean skips = offsetIsByHand && group > recorded;
      if (skips) {
        LOG.warn(
            "skipping up to {} jobs: offsets {} to {} of {}, since the group's offset was set by hand",
            group - recorded,
            recorded,
            group - 1,
            lane.partition());
      } else if (group > recorded && !state.onlyForwards()) {
        LOG.warn(
            "{} has lost its last records; to make up for them, offsets {} to {} of {} are run and answered again",
            state.partition(),
            recorded,
            group - 1,
            lane.partition());
      }
      lane.restored(skips || state.onlyForwards() ? Math.max(recorded, group) : recorded, skips);
    }
  }
}
