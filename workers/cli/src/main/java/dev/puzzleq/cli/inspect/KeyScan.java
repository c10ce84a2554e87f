package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.state.Staged;
import dev.puzzleq.runtime.state.StateFormat;
import dev.puzzleq.runtime.state.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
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
  record StoredKey(byte[] name, int partition, Instant changed, long version, Entries entries) {}

  private record Change(int partition, long timestamp) {}

  /** How long a transaction that was open at the start is waited for. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** The partitions whose entries are not those that were committed. */
  final Set<Integer> damaged = new TreeSet<>();

  /** No deleted key had a higher version. */
  long versionFloor = 1;

  private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> reader;
  private final ToLongFunction<TopicPartition> highWatermark;
  private final Duration timeout;
  private final long heapBytes;
  private final Progress progress = new Progress("reading", true);
  private final TreeMap<Bytes, Change> range = new TreeMap<>();
  private Store store = new Store(header -> 0, 0);
  private @Nullable Bytes rangeStart;
  private @Nullable Bytes rangeEnd;
  private int partitionCount;

  KeyScan(
      org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> reader,
      ToLongFunction<TopicPartition> highWatermark,
      Duration timeout,
      long heapBytes) {
    this.reader = reader;
    this.highWatermark = highWatermark;
    this.timeout = timeout;
    this.heapBytes = heapBytes;
  }

  /**
   * A copied topic can have a key on several partitions, so those in doubt are read last, as one.
   */
  void forEach(List<TopicPartition> partitions, Consumer<StoredKey> visit) {
    partitionCount = partitions.size();
    try (progress) {
      var doubted = new ArrayList<>(partitions);
      doubted.removeIf(partition -> readHome(List.of(partition), true, visit));
      readHome(doubted, false, visit);
    }
  }

  /** Returns false, and visits nothing, if it may doubt the home and its checksum gives cause. */
  private boolean readHome(List<TopicPartition> home, boolean mayDoubt, Consumer<StoredKey> visit) {
    var readings = new HashSet<Map<Integer, Long>>();
    long sum = 0;
    rangeEnd = null;
    do {
      store = new Store(header -> 0, 0);
      range.clear();
      rangeStart = rangeEnd;
      rangeEnd = null;
      var checksums = new HashMap<Integer, Long>();
      home.forEach(partition -> read(partition, checksums));
      readings.add(checksums);
      sum += store.checksum();
      boolean differs =
          rangeEnd == null && sum != checksums.values().stream().mapToLong(it -> it).sum();
      if (mayDoubt && rangeStart == null && (checksums.isEmpty() || differs)) {
        return false;
      } else if (differs && readings.size() == 1) {
        damaged.addAll(checksums.keySet());
      }
      range.forEach((name, change) -> visit(name, change, visit));
    } while (rangeEnd != null);
    if (readings.size() > 1) {
      Exit.say(
          home
              + " changed while it was read in parts, so its checksum could not be verified; a larger -Xmx in JAVA_OPTS reads it at once");
    }
    return true;
  }

  private void visit(Bytes name, Change change, Consumer<StoredKey> visit) {
    Staged entries = store.stage(name.get());
    Instant changed = Instant.ofEpochMilli(change.timestamp());
    try {
      visit.accept(
          new StoredKey(name.get(), change.partition(), changed, entries.versionBefore(), entries));
    } catch (Rejection unreadable) {
      Exit.say(
          "left out " + Printable.quote(Report.text(name.get())) + ": " + unreadable.getMessage());
      damaged.add(change.partition());
    }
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
