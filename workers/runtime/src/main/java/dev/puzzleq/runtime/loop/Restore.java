package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.OffsetStamp;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.state.StoredState;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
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
 *   <li>It asks for the group's offset. Kafka withholds that for as long as a transaction may still
 *       commit a newer one, so the answer also says that the last owner's work is settled.
 *   <li>For a lane with a {@link StoredState}, it reads the state partition to its end. It reads
 *       for one lane at a time, the one with least left, and in short slices, so that the running
 *       lanes and the group are served meanwhile.
 * </ol>
 */
final class Restore {
  private static final Logger LOG = LoggerFactory.getLogger(Restore.class);

  private static final Duration ASK_AGAIN_AFTER = Duration.ofMillis(20);
  private static final long HANGING_NANOS = Duration.ofMinutes(2).toNanos();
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
  private final Question<Map<TopicPartition, OffsetAndMetadata>> offsets;

  /** The lanes that the question for offsets is about. */
  private List<Lane> askedFor = List.of();

  /** Since when the cluster has answered each time that a lane's offset is pending. */
  private final Map<Lane, Long> pendingSince = new HashMap<>();

  private final Map<Lane, Pass> passes = new LinkedHashMap<>();
  private @Nullable Consumer<byte[], byte[]> reader;
  private @Nullable Pass reading;

  Restore(Wiring wiring, Lanes lanes, RequestTopic requests) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.requests = requests;
    this.clock = wiring.clock();
    this.offsets = new Question<>(clock);
  }

  void advance() {
    passes.keySet().retainAll(lanes.in(Lane.Phase.RESTORING));
    findOffsets(lanes.in(Lane.Phase.WAITING_FOR_OFFSET));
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

  private void findOffsets(List<Lane> waiting) {
    pendingSince.keySet().retainAll(offsets.isFailing() ? List.of() : waiting);
    if (waiting.isEmpty()) {
      offsets.cancel();
      askedFor = List.of();
      return;
    }
    offsets
        .poll(
            () -> {
              askedFor = waiting;
              var partitions = waiting.stream().map(Lane::partition).toList();
              return wiring.cluster().stableOffsets(wiring.ids().group(), partitions);
            })
        .ifPresent(
            found ->
                askedFor.stream()
                    .filter(waiting::contains)
                    .forEach(lane -> receive(lane, found.get(lane.partition()))));
  }

  private void receive(Lane lane, @Nullable OffsetAndMetadata offset) {
    if (offset == null) {
      long now = clock.getAsLong();
      long waited = now - pendingSince.computeIfAbsent(lane, unused -> now);
      offsets.waitFor(ASK_AGAIN_AFTER.plusNanos(waited / 20));
      if (waited > HANGING_NANOS) {
        throw new CannotRun(
            "the group's offset for "
                + lane.partition()
                + " stays undecided; find and abort the hanging transaction on __consumer_offsets with kafka-transactions.sh");
      }
      return;
    }
    boolean stale = OffsetStamp.of(offset).isOfEarlierTopicThan(wiring.clusterId(), requests.id());
    lane.offsetFound(stale ? 0 : offset.offset());
    lane.stored()
        .ifPresentOrElse(
            state -> passes.put(lane, new Pass(lane, state)),
            () -> lane.restored(lane.groupOffset()));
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
    private final Lane lane;
    private final StoredState state;
    private final Question<Long> question = new Question<>(clock);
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

    Pass(Lane lane, StoredState state) {
      this.lane = lane;
      this.state = state;
      this.fromStart = state.knownTo() == 0;
    }

    long left() {
      return Math.max(0, end - state.knownTo());
    }

    boolean knowsItsEnd() {
      if (end < 0) {
        end = question.poll(this::askForTheEnd).orElse(-1L);
        progressAt = clock.getAsLong();
        if (end >= 0 && state.knownTo() > end) {
          state.clear();
        }
      }
      return end >= 0;
    }

    /**
     * The end to reach is the high watermark. The last stable offset would stop short of commits
     * that lie behind an open transaction (KAFKA-10167).
     */
    private CompletableFuture<Long> askForTheEnd() {
      Cluster cluster = wiring.cluster();
      return cluster
          .describeLater(state.topic().name())
          .thenCombine(
              cluster.offsetsOf(Cluster.Mark.HIGH_WATERMARK, List.of(state.partition())),
              (topic, ends) -> {
                state.topic().checkIsStill(topic);
                return requireNonNull(ends.get(state.partition()));
              });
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
      } catch (OffsetOutOfRangeException e) {
        if (stuckAt == state.knownTo()) {
          throw new CannotRun(
              "records have been deleted from %s, so its state is not whole; it needs cleanup.policy=compact alone. %s"
                  .formatted(state.partition(), state.topic().wayOut()),
              e);
        }
        stuckAt = state.knownTo();
        beginAgain(); // which tells whether the topic is still the same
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

    /**
     * The recorded position wins over the group's offset, which can expire or be reset, because no
     * command may run twice.
     */
    private void finish() {
      if (!state.finishRestore()) {
        LOG.warn("{} does not add up to its checksum; reading it all again", state.partition());
        beginAgain();
        return;
      }
      passes.remove(lane);
      lane.restored(state.nextOffset(requests.id()).orElse(lane.groupOffset()));
      if (fromStart && state.store().keys() > 0) {
        LOG.info(
            "restored {} {} from {} in {} ms",
            state.store().keys(),
            state.topic().handler().noun(),
            state.partition(),
            Duration.ofNanos(clock.getAsLong() - beganAt).toMillis());
      }
    }
  }
}
