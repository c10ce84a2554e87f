package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.job.Solver;
import dev.puzzleq.runtime.job.StatefulSolver;
import dev.puzzleq.runtime.send.Transactions;
import dev.puzzleq.runtime.state.Receipts;
import dev.puzzleq.runtime.state.StateAudit;
import dev.puzzleq.runtime.state.StateFormat;
import dev.puzzleq.runtime.state.StateTopic;
import dev.puzzleq.runtime.state.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * One lane's entries, receipts and position, and the offset of the state topic up to which they are
 * known. A restore goes on from that offset, so it reads everything only for a state that is new.
 */
final class StoredState implements LaneState {
  private final Puzzle.Stateful puzzle;
  private final InstantSource calendar;
  private final int requestPartition;
  private final TopicPartition partition;
  private final List<Header> positionHeaders;
  private Store store;
  private Receipts receipts;
  private Solver solver;
  private StateFormat.@Nullable Position position;
  private long knownTo;

  /** No key that is in memory had been deleted from the topic before this time. */
  private long currentAtMillis;

  /** What a transaction has written for this lane. */
  private record Sent(
      Future<RecordMetadata> first,
      Future<RecordMetadata> last,
      StateFormat.Position position,
      long atMillis) {}

  private @Nullable Sent sent;

  StoredState(Puzzle.Stateful puzzle, int requestPartition, InstantSource calendar) {
    StateTopic topic = puzzle.topic();
    this.puzzle = puzzle;
    this.calendar = calendar;
    this.requestPartition = requestPartition;
    partition = new TopicPartition(topic.name(), topic.homes().statePartitionOf(requestPartition));
    positionHeaders =
        List.of(new RecordHeader(StateAudit.STATE_TOPIC_ID, topic.id().toString().getBytes(UTF_8)));
    clear();
  }

  /** Forgets everything, so that the next restore reads the partition from its start. */
  void clear() {
    store = puzzle.stores().get();
    receipts = puzzle.receipts().get();
    solver = new StatefulSolver(puzzle.handler(), puzzle.topic(), store, receipts, calendar);
    position = null;
    knownTo = 0;
    currentAtMillis = calendar.millis();
  }

  TopicPartition partition() {
    return partition;
  }

  long knownTo() {
    return knownTo;
  }

  Store store() {
    return store;
  }

  Receipts receipts() {
    return receipts;
  }

  /** Compaction may by now have removed tombstones that this state has not seen. */
  boolean isOlderThan(Duration tombstoneLife) {
    return calendar.millis() - currentAtMillis > tombstoneLife.toMillis();
  }

  void restore(Iterable<ConsumerRecord<byte[], byte[]>> records, long nextOffset) {
    boolean isHome = partition.partition() == requestPartition;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      StateFormat.Stored stored = StateFormat.read(record);
      if (stored instanceof StateFormat.Position recorded
          && recorded.partition() == requestPartition) {
        position = recorded;
      } else if (stored instanceof StateFormat.Entry entry && isHome) {
        if (puzzle.topic().homes().of(entry.name().get()) != requestPartition) {
          throw StateFormat.refusal(
              record,
              "is not on its key's home partition, so it was copied here. Save what is there with `puzzleq grids --export`, and `puzzleq submit` that to new request and state topics");
        }
        store.restore(entry);
      } else if (stored instanceof StateFormat.Bundle bundle && isHome) {
        receipts.restore(bundle);
      }
    }
    knownTo = nextOffset;
  }

  /**
   * Returns the lane's first job. The recorded position wins over the group's offset, which can
   * expire or be reset, because no command may run twice.
   */
  long finishRestore(Lane lane, long endAskedAtMillis) {
    store.finishRestore();
    receipts.finishRestore();
    currentAtMillis = endAskedAtMillis;
    return position != null && position.topicId().equals(lane.topicId())
        ? position.offset()
        : lane.groupOffset();
  }

  @Override
  public Solver solver() {
    return solver;
  }

  @Override
  public long changedBytes() {
    return store.changedBytes() + receipts.changedBytes();
  }

  /** The position goes last, so that a reader who has seen it has seen the whole transaction. */
  @Override
  public OffsetAndMetadata send(Transactions transactions, Uuid requestTopicId, long nextOffset) {
    long now = calendar.millis();
    var records = new ArrayList<Future<RecordMetadata>>();
    BiConsumer<byte[], byte @Nullable []> write =
        (key, value) -> records.add(transactions.send(record(key, value, List.of())));
    store.writeChanges(write);
    receipts.writeChanges(write);
    byte[] key = StateFormat.positionKey(requestPartition);
    records.add(
        transactions.send(
            record(key, StateFormat.positionValue(requestTopicId, nextOffset), positionHeaders)));
    var next = new StateFormat.Position(requestPartition, requestTopicId, nextOffset);
    sent = new Sent(records.get(0), records.get(records.size() - 1), next, now);
    // The id lets a starting worker tell that the group has run jobs on a state that is gone.
    return new OffsetAndMetadata(nextOffset, puzzle.topic().id().toString());
  }

  private ProducerRecord<byte[], byte[]> record(
      byte[] key, byte @Nullable [] value, List<Header> headers) {
    return new ProducerRecord<>(partition.topic(), partition.partition(), key, value, headers);
  }

  boolean sentPastKnownEnd() {
    return knownTo > 0 && firstSent().offset() >= knownTo;
  }

  void checkNotTruncated() {
    if (firstSent().hasOffset() && firstSent().offset() < knownTo) {
      throw new CannotRun(
          partition
              + " ends at offset "
              + firstSent().offset()
              + " but had reached "
              + knownTo
              + ", so Kafka has lost state that this worker holds; a restart goes on from what is left");
    }
  }

  private RecordMetadata firstSent() {
    return Failures.await(requireNonNull(sent).first());
  }

  @Override
  public void commit() {
    Sent committed = requireNonNull(sent);
    sent = null;
    store.commit();
    receipts.commit();
    position = committed.position();
    currentAtMillis = committed.atMillis();
    knownTo = Math.max(knownTo, Failures.await(committed.last()).offset() + 1);
  }

  @Override
  public void rollBack() {
    sent = null;
    store.rollBack();
    receipts.rollBack();
  }
}
