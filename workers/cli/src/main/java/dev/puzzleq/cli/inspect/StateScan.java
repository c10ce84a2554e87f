package dev.puzzleq.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.state.StateFormat;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries of a state topic, each partition up to one committed moment, while workers go
 * on writing. Stopping at an offset chosen beforehand would not do: compaction can drop a record
 * before it is read, in favour of a later one beyond that offset. So the scan of a partition stops
 * only where the broker's latest answer ends, and only between two of the home's transactions.
 */
final class StateScan {
  /** How long a transaction that was open at the start is waited for. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** No entries add up to this. */
  private static final long NO_CHECKSUM = -1;

  private final Consumer<byte[], byte[]> reader;
  private final Cluster cluster;
  private final Duration timeout;
  private final Progress progress;
  private final Deque<TopicPartition> unread;
  private final Map<TopicPartition, Long> endsAtStart;
  private final Map<Integer, Long> checksums = new TreeMap<>();
  private final long offsetsInAll;
  private final long startedAt = System.nanoTime();

  private Iterator<ConsumerRecord<byte[], byte[]>> polled = Collections.emptyIterator();
  private long offsetsDone;
  private long entriesRead;
  private long position;
  private long movedAt = startedAt;

  /** A worker ends each transaction's entries with its home's position. */
  private boolean betweenTransactions = true;

  StateScan(
      List<TopicPartition> partitions,
      Consumer<byte[], byte[]> reader,
      Cluster cluster,
      Duration timeout,
      Progress progress) {
    this.reader = reader;
    this.cluster = cluster;
    this.timeout = timeout;
    this.progress = progress;
    unread = new ArrayDeque<>(partitions);
    endsAtStart = Failures.await(cluster.offsetsOf(Cluster.Mark.HIGH_WATERMARK, partitions));
    offsetsInAll = endsAtStart.values().stream().mapToLong(Long::longValue).sum();
    // If retention has taken a home's position too, nothing vouches for what is left.
    Failures.await(cluster.offsetsOf(Cluster.Mark.START, partitions))
        .forEach(
            (partition, start) -> {
              if (start > 0) {
                checksums.put(partition.partition(), NO_CHECKSUM);
              }
            });
  }

  /** Null at the end of the last partition. */
  @Nullable EntryChange next() {
    while (!unread.isEmpty()) {
      if (!polled.hasNext()) {
        advance(unread.element());
        continue;
      }
      ConsumerRecord<byte[], byte[]> record = polled.next();
      StateFormat.Stored stored = StateFormat.read(record);
      if (stored instanceof StateFormat.Position ran && ran.partition() == record.partition()) {
        betweenTransactions = true;
        if (ran.summary() != null) {
          checksums.put(ran.partition(), ran.summary().checksum());
        }
      } else if (stored instanceof StateFormat.Entry entry) {
        betweenTransactions = false;
        return new EntryChange(
            entry.name(),
            entriesRead++,
            record.partition(),
            record.timestamp(),
            entry.index(),
            entry.version(),
            StateFormat.checksum(
                entry.name().get(),
                entry.index(),
                entry.value() == null ? null : entry.value().get()),
            entry.value());
      }
    }
    return null;
  }

  /** What each home's entries must add up to, as far as the scan has come and the homes tell. */
  Map<Integer, Long> checksums() {
    return checksums;
  }

  private void advance(TopicPartition partition) {
    long endAtStart = requireNonNull(endsAtStart.get(partition));
    if (!reader.assignment().contains(partition)) {
      reader.assign(List.of(partition));
      reader.seekToBeginning(List.of(partition));
      betweenTransactions = true;
      position = -1;
    } else if (isAtCommittedMoment(partition) && hasAllThatWasWritten(partition, endAtStart)) {
      unread.remove();
      offsetsDone += endAtStart;
      return;
    }
    polled = reader.poll(Duration.ofMillis(20)).iterator();
    if (reader.position(partition) != position) {
      position = reader.position(partition);
      movedAt = System.nanoTime();
      progress.update(offsetsDone + Math.min(position, endAtStart), offsetsInAll);
    } else if (System.nanoTime() - movedAt > timeout.toNanos()) {
      throw new TimeoutException("timed out reading " + partition + " at offset " + position);
    }
  }

  /** A copied partition need not end in a position; it is whole once nothing follows. */
  private boolean isAtCommittedMoment(TopicPartition partition) {
    return reader.currentLag(partition).orElse(1) <= 0
        && (betweenTransactions
            || cluster.offsetOf(Cluster.Mark.HIGH_WATERMARK, partition) == position);
  }

  private boolean hasAllThatWasWritten(TopicPartition partition, long endAtStart) {
    if (position >= endAtStart) {
      return true;
    }
    if (System.nanoTime() - startedAt < PATIENCE.toNanos()) {
      return false;
    }
    Exit.say(
        "a transaction is open on "
            + partition
            + ", so its grids are as they were before that began, at offset "
            + position);
    return true;
  }
}
