package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.state.StateFormat;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts lanes from what Kafka holds, one at a time and in slices, so that the group is still
 * polled.
 */
final class Restore {
  private static final Logger LOG = LoggerFactory.getLogger(Restore.class);
  private static final Duration SLICE = Duration.ofMillis(100);

  /** Well over the time that a dead worker's open transaction can hold a reader up. */
  private static final Duration STALL = Duration.ofSeconds(60);

  private final Consumer<byte[], byte[]> consumer;
  private final Cluster cluster;
  private final Lanes lanes;
  private final @Nullable StateAccess state;
  private final Meters meters;
  private final LongSupplier clock;
  private @Nullable Replay replay;
  private @Nullable Lane awaited;
  private long awaitedSince;
  private String lastStall = "";

  Restore(
      Consumer<byte[], byte[]> consumer,
      Cluster cluster,
      Lanes lanes,
      @Nullable StateAccess state,
      Meters meters,
      LongSupplier clock) {
    this.consumer = consumer;
    this.cluster = cluster;
    this.lanes = lanes;
    this.state = state;
    this.meters = meters;
    this.clock = clock;
  }

  void advance() {
    long start = clock.getAsLong();
    Lane lane;
    while ((lane = lanes.firstUnstarted()) != null && clock.getAsLong() - start < SLICE.toNanos()) {
      if (replay != null && replay.lane == lane) {
        replay.read();
      } else {
        begin(lane);
      }
    }
    if (lane == null) {
      replay = null;
    }
    meters.restoring(replay == null ? 0 : replay.end - replay.reached);
  }

  private void begin(Lane lane) {
    replay = null;
    try {
      // This comes first: it waits out a transaction that the last owner may still commit.
      OffsetAndMetadata committed =
          consumer.committed(Set.of(lane.partition), SLICE).get(lane.partition);
      lane.committed = committed == null ? 0 : committed.offset();
    } catch (TimeoutException e) {
      waitedFor(lane);
      return;
    }
    awaited = null;
    lane.topicId = cluster.describe(lane.partition.topic()).id();
    if (state == null) {
      lanes.start(lane, lane.committed);
    } else {
      replay = new Replay(lane, state);
    }
  }

  private void waitedFor(Lane lane) {
    if (!lane.equals(awaited)) {
      awaited = lane;
      awaitedSince = clock.getAsLong();
    }
    long waited = clock.getAsLong() - awaitedSince;
    if (waited > 2 * STALL.toNanos()) {
      throw new CannotRun(
          "the group's offset for "
              + lane.partition
              + " stays undecided; find and abort the hanging transaction on __consumer_offsets with kafka-transactions.sh");
    } else if (waited > STALL.toNanos() / 2) {
      cluster.describe(lane.partition.topic()); // throws if the cluster is merely away
    }
  }

  /** One pass over the state partition that has a lane's position and, for a home, its keys. */
  private final class Replay {
    final Lane lane;
    final long end;
    long reached;
    private final StateAccess access;
    private final TopicPartition partition;
    private final long startedAt = clock.getAsLong();
    private final Duration tombstoneLife;
    private long progressAt = startedAt;
    private long position;

    Replay(Lane lane, StateAccess access) {
      this.lane = lane;
      this.access = access;
      partition =
          new TopicPartition(
              access.topic(), access.homes().statePartitionOf(lane.partition.partition()));
      position = lane.committed;
      long retention =
          cluster.describe(access.topic()).number(TopicConfig.DELETE_RETENTION_MS_CONFIG, 0);
      tombstoneLife =
          Duration.ofMillis(Math.max(retention, TopicPlan.LEAST_RESTORE_TIME.toMillis()));
      // Not the last stable offset, which stops short of commits behind an open transaction
      // (KAFKA-10167).
      end = cluster.highWatermark(partition);
      lane.store =
          partition.partition() == lane.partition.partition() ? access.newStore().get() : null;
      access.reader().assign(List.of(partition));
      access.reader().seek(partition, 0);
    }

    /** An empty poll proves nothing; only the position says when the end is reached. */
    void read() {
      if (reached >= end) {
        finish();
        return;
      }
      ConsumerRecords<byte[], byte[]> records = poll();
      records.forEach(record -> fold(StateFormat.read(record)));
      meters.restored(records.count());
      long now = access.reader().position(partition);
      if (now > reached) {
        reached = now;
        progressAt = clock.getAsLong();
      } else if (clock.getAsLong() - progressAt > STALL.toNanos()) {
        stalled();
      }
    }

    private ConsumerRecords<byte[], byte[]> poll() {
      try {
        return access.reader().poll(SLICE);
      } catch (OffsetOutOfRangeException e) {
        throw new CannotRun(
            "records have been deleted from "
                + partition
                + ", so its state is not whole; it needs cleanup.policy=compact alone",
            e);
      }
    }

    private void fold(StateFormat.Stored stored) {
      if (stored instanceof StateFormat.Entry entry && lane.store != null) {
        lane.store.restore(entry);
      } else if (stored instanceof StateFormat.Position recorded
          && recorded.partition() == lane.partition.partition()) {
        // This wins over the group's offset, which can expire or be reset: no command may run
        // twice.
        position = recorded.topicId().equals(lane.topicId) ? recorded.offset() : lane.committed;
      }
    }

    private void finish() {
      Duration took = Duration.ofNanos(clock.getAsLong() - startedAt);
      if (took.compareTo(tombstoneLife) > 0) {
        failUnlessFirst(
            "the restore of "
                + partition
                + " outlasted its delete.retention.ms and may have missed deletions");
      }
      if (lane.store != null) {
        lane.store.finishRestore();
        if (lane.store.keys() > 0) {
          LOG.info(
              "restored {} {} from {} in {} ms",
              lane.store.keys(),
              access.noun(),
              partition,
              took.toMillis());
        }
      }
      access.reader().unsubscribe();
      lastStall = "";
      lanes.start(lane, position);
    }

    private void stalled() {
      failUnlessFirst(
          "the restore of "
              + partition
              + " is stuck at offset "
              + reached
              + "; look for a hanging transaction");
    }

    /** The first time, the broker may merely be away. A new attempt starts only once it is back. */
    private void failUnlessFirst(String stall) {
      boolean again = stall.equals(lastStall);
      lastStall = stall;
      throw again ? new CannotRun(stall) : new TimeoutException(stall);
    }
  }
}
