package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.state.Staged;
import dev.puzzleq.runtime.state.StateFormat;
import dev.puzzleq.runtime.state.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads a state topic's keys, one home at a time and sorted within it, while workers go on writing.
 * A home that is too large for the heap is read several times, each time for a range of names.
 */
final class KeyScan {
  @SuppressWarnings("ArrayRecordComponent") // keys are never compared
  record Key(byte[] name, int partition, Instant changed, long version, Entries entries) {}

  private record Change(int partition, long timestamp) {}

  /** How long a transaction that was open at the start is waited for. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** The partitions whose entries are not those that were committed. */
  final Set<Integer> damaged = new TreeSet<>();

  /** No deleted key had a higher version. */
  long versionFloor = 1;

  private final Consumer<byte[], byte[]> reader;
  private final ToLongFunction<TopicPartition> highWatermark;
  private final Duration timeout;
  private final long heapBytes;
  private final Progress progress;

  private final int partitionCount;
  private final Deque<List<TopicPartition>> unread = new ArrayDeque<>();

  /**
   * A copied topic can have a key on several partitions, so those in doubt are read last, as one.
   */
  private final List<TopicPartition> doubted = new ArrayList<>();

  private final TreeMap<Bytes, Change> range = new TreeMap<>();
  private Store store = new Store(header -> 0, 0);
  private @Nullable Bytes rangeStart;
  private @Nullable Bytes rangeEnd;

  /** The checksums that each reading of the home has found committed, by partition. */
  private final Set<Map<Integer, Long>> committed = new HashSet<>();

  private long sumOfRanges;

  KeyScan(
      List<TopicPartition> partitions,
      Consumer<byte[], byte[]> reader,
      ToLongFunction<TopicPartition> highWatermark,
      Duration timeout,
      long heapBytes,
      Progress progress) {
    this.progress = progress;
    this.reader = reader;
    this.highWatermark = highWatermark;
    this.timeout = timeout;
    this.heapBytes = heapBytes;
    partitionCount = partitions.size();
    partitions.forEach(partition -> unread.add(List.of(partition)));
    unread.add(doubted);
  }

  /** Null at the end. */
  @Nullable Key next() {
    while (range.isEmpty() && !unread.isEmpty()) {
      readRange(unread.element());
    }
    Map.Entry<Bytes, Change> first = range.pollFirstEntry();
    if (first == null) {
      return null;
    }
    Staged entries = store.stage(first.getKey().get());
    Instant changed = Instant.ofEpochMilli(first.getValue().timestamp());
    return new Key(
        entries.key(), first.getValue().partition(), changed, entries.versionBefore(), entries);
  }

  private void readRange(List<TopicPartition> home) {
    store = new Store(header -> 0, 0);
    rangeStart = rangeEnd;
    rangeEnd = null;
    var checksums = new HashMap<Integer, Long>();
    home.forEach(partition -> read(partition, checksums));
    committed.add(checksums);
    sumOfRanges += store.checksum();
    boolean addsUp = sumOfRanges == checksums.values().stream().mapToLong(it -> it).sum();
    if (rangeStart == null
        && unread.size() > 1
        && (checksums.isEmpty() || (rangeEnd == null && !addsUp))) {
      doubted.addAll(home);
      range.clear();
      rangeEnd = null;
    } else if (rangeEnd != null) {
      return;
    } else if (committed.size() > 1) {
      Exit.say(
          home
              + " changed while it was read in parts, so its checksum could not be verified; a larger -Xmx in JAVA_OPTS reads it at once");
    } else if (!addsUp) {
      damaged.addAll(checksums.keySet());
    }
    unread.remove();
    committed.clear();
    sumOfRanges = 0;
  }

  /**
   * Stopping at an offset chosen beforehand would not do: compaction can drop a record before it is
   * read, in favour of a later one beyond that offset. So this stops only where the broker's latest
   * answer ends, and only between two transactions, which a worker ends with its home's position.
   */
  private void read(TopicPartition partition, Map<Integer, Long> checksums) {
    reader.assign(List.of(partition));
    reader.seekToBeginning(List.of(partition));
    long position = reader.position(partition);
    if (position > 0) {
      checksums.put(partition.partition(), -1L); // retention may have taken the position too
    }
    long end = highWatermark.applyAsLong(partition);
    long startedAt = System.nanoTime();
    long movedAt = startedAt;
    boolean betweenTransactions = true;
    do {
      for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(20))) {
        StateFormat.Stored stored = StateFormat.read(record);
        if (stored instanceof StateFormat.Entry entry) {
          betweenTransactions = false;
          fold(entry, new Change(record.partition(), record.timestamp()));
        } else if (stored instanceof StateFormat.Position ran
            && ran.partition() == record.partition()) {
          betweenTransactions = true;
          if (ran.summary() != null) {
            checksums.put(ran.partition(), ran.summary().checksum());
            versionFloor = Math.max(versionFloor, ran.summary().versionFloor());
          }
        }
      }
      if (reader.position(partition) != position) {
        position = reader.position(partition);
        movedAt = System.nanoTime();
        progress.update(
            100L * partition.partition() + 100 * position / Math.max(position, end + 1),
            100L * partitionCount);
      } else if (System.nanoTime() - movedAt > timeout.toNanos()) {
        throw new TimeoutException("timed out reading " + partition + " at offset " + position);
      }
      // A copied partition need not end in a position; it is whole once nothing follows.
    } while (reader.currentLag(partition).orElse(1) > 0
        || !(betweenTransactions || highWatermark.applyAsLong(partition) == position)
        || (position < end && System.nanoTime() - startedAt < PATIENCE.toNanos()));
    if (position < end) {
      Exit.say(
          "a transaction is open on %s, so its keys are as they were before that began, at offset %d"
              .formatted(partition, position));
    }
  }

  private void fold(StateFormat.Entry entry, Change change) {
    Bytes name = entry.name();
    if ((rangeStart != null && name.compareTo(rangeStart) < 0)
        || (rangeEnd != null && name.compareTo(rangeEnd) >= 0)) {
      return;
    }
    store.restore(entry);
    range.merge(name, change, BinaryOperator.maxBy(Comparator.comparingLong(Change::timestamp)));
    if (entry.value() == null && store.stage(name.get()).versionBefore() == 0) {
      range.remove(name);
    }
    while (store.heldBytes() > heapBytes && range.size() > 1) {
      rangeEnd = range.pollLastEntry().getKey();
      store.forget(rangeEnd);
    }
  }
}
