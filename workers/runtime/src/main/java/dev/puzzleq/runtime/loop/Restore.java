package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.state.StateAudit;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns the reader of the state topic, and brings restoring lanes up to that topic's end. It reads
 * for one lane at a time, the one with least left to read, and in short slices, so that the running
 * lanes and the group are served meanwhile.
 */
final class Restore {
  private static final Logger LOG = LoggerFactory.getLogger(Restore.class);
  private static final long SLICE_NANOS = Duration.ofMillis(100).toNanos();
  private static final Duration POLL = Duration.ofMillis(10);

  /** After this long with no progress, another lane gets the reader. */
  private static final long PATIENCE_NANOS = Duration.ofMillis(500).toNanos();

  /** Well over the time that a dead worker's open transaction can hold a reader up. */
  private static final long STUCK_NANOS = Duration.ofSeconds(60).toNanos();

  private final Puzzle.Stateful puzzle;
  private final Wiring wiring;
  private final Function<Lane, StoredState> states;
  private final Consumer<byte[], byte[]> reader;
  private final LongSupplier clock;
  private final Map<Lane, Pass> passes = new LinkedHashMap<>();

  /** The lanes whose last pass was given up, each with the offset at which that happened. */
  private final Map<Lane, Long> stuckAt = new HashMap<>();

  private final Set<Lane> outlastedTombstones = new HashSet<>();
  private @Nullable Pass reading;

  Restore(Puzzle.Stateful puzzle, Wiring wiring, Function<Lane, StoredState> states) {
    this.puzzle = puzzle;
    this.wiring = wiring;
    this.states = states;
    this.reader = puzzle.reader();
    this.clock = wiring.clock();
  }

  void advance(List<Lane> restoring) {
    passes.keySet().retainAll(restoring);
    stuckAt.keySet().retainAll(restoring);
    outlastedTombstones.retainAll(restoring);
    ask(restoring.stream().filter(lane -> !passes.containsKey(lane)).toList());
    long start = clock.getAsLong();
    Pass next;
    do {
      next = mostPromising();
    } while (next != null && next.read() && clock.getAsLong() - start < SLICE_NANOS);
    if (passes.isEmpty() && reading != null) {
      reading = null;
      reader.unsubscribe();
    }
    wiring.meters().restoring(passes.values().stream().mapToLong(Pass::remaining).sum());
  }

  /**
   * The end to reach is the high watermark. The last stable offset would stop short of commits that
   * lie behind an open transaction (KAFKA-10167).
   */
  private void ask(List<Lane> lanes) {
    if (!lanes.isEmpty()) {
      long now = wiring.calendar().millis();
      var topic = wiring.cluster().describeLater(puzzle.topic().name());
      for (Lane lane : lanes) {
        var ends = wiring.cluster().highWatermarks(Set.of(states.apply(lane).partition()));
        passes.put(lane, new Pass(lane, ends, topic, now));
      }
    }
  }

  private @Nullable Pass mostPromising() {
    return List.copyOf(passes.values()).stream()
        .filter(Pass::knowsItsEnd)
        .min(
            Comparator.<Pass>comparingInt(pass -> pass.setbacks).thenComparingLong(Pass::remaining))
        .orElse(null);
  }

  void checkSameTopic(TopicInfo found) {
    if (!found.id().equals(puzzle.topic().id())) {
      throw new CannotRun(
          "the state topic "
              + found.name()
              + " was deleted under this worker, and its state is lost. To start afresh, "
              + StateAudit.startAfresh(wiring.ids().topics(), wiring.ids().puzzle()));
    }
  }

  /** One lane's way from the offset that its state knows to the end of its state partition. */
  private final class Pass {
    private final Lane lane;
    private final StoredState state;
    private final CompletableFuture<Map<TopicPartition, Long>> ends;
    private final CompletableFuture<TopicInfo> topic;
    private final long askedAtMillis;
    private long end = -1;
    private Duration tombstoneLife = Duration.ZERO;
    private boolean fromStart;
    private long progressAt;
    private long turnBeganAt;

    /** How often in a row this pass has had the reader and got nowhere. */
    private int setbacks;

    Pass(
        Lane lane,
        CompletableFuture<Map<TopicPartition, Long>> ends,
        CompletableFuture<TopicInfo> topic,
        long askedAtMillis) {
      this.lane = lane;
      this.state = states.apply(lane);
      this.ends = ends;
      this.topic = topic;
      this.askedAtMillis = askedAtMillis;
    }

    long remaining() {
      return Math.max(0, end - state.knownTo());
    }

    boolean knowsItsEnd() {
      if (end < 0 && ends.isDone() && topic.isDone()) {
        passes.remove(lane); // so that the questions are asked again if either has failed
        TopicInfo found = Failures.await(topic);
        checkSameTopic(found);
        end = requireNonNull(Failures.await(ends).get(state.partition()));
        passes.put(lane, this);
        long retention = found.number(TopicConfig.DELETE_RETENTION_MS_CONFIG, 0);
        tombstoneLife =
            Duration.ofMillis(Math.max(retention, TopicPlan.LEAST_RESTORE_TIME.toMillis()));
        if (state.isOlderThan(tombstoneLife) || state.knownTo() > end) {
          state.clear();
        }
        fromStart = state.knownTo() == 0;
        progressAt = clock.getAsLong();
      }
      return end >= 0;
    }

    /** Returns whether it got anywhere. An empty poll proves nothing: only the position counts. */
    boolean read() {
      if (remaining() == 0) {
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
      if (!equals(reading)) {
        reading = this;
        turnBeganAt = clock.getAsLong();
        reader.assign(List.of(state.partition()));
        reader.seek(state.partition(), state.knownTo());
      }
      try {
        return reader.poll(POLL);
      } catch (OffsetOutOfRangeException e) {
        checkSameTopic(wiring.cluster().describe(puzzle.topic().name()));
        throw new CannotRun(
            "records have been deleted from "
                + state.partition()
                + ", so its state is not whole; it needs cleanup.policy=compact alone",
            e);
      }
    }

    /** The first time, the broker may merely be away. A new pass begins only once it is back. */
    private void giveUpAsStuck() {
      passes.remove(lane);
      String stuck =
          "the restore of "
              + state.partition()
              + " is stuck at offset "
              + state.knownTo()
              + "; look for a hanging transaction";
      if (Objects.equals(stuckAt.put(lane, state.knownTo()), state.knownTo())) {
        throw new CannotRun(stuck);
      }
      LOG.warn("{}", stuck);
    }

    private void finish() {
      passes.remove(lane);
      if (state.isOlderThan(tombstoneLife)) {
        String late =
            "the restore of "
                + state.partition()
                + " outlasted its delete.retention.ms and may have missed deletions";
        if (fromStart && !outlastedTombstones.add(lane)) {
          throw new CannotRun(late);
        }
        LOG.warn("{}; doing it again", late);
        state.clear();
        return;
      }
      lane.restored(state.finishRestore(lane, askedAtMillis));
      if (fromStart && state.store().keys() > 0) {
        LOG.info(
            "restored {} {} from {} in {} ms",
            state.store().keys(),
            puzzle.handler().noun(),
            state.partition(),
            wiring.calendar().millis() - askedAtMillis);
      }
    }
  }
}
