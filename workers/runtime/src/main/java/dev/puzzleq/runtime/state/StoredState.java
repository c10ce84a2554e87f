package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Outcome;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One lane's {@link Home} and position, as the state topic backs them, and the offset of that topic
 * up to which they are known. A restore goes on from that offset, so it reads everything only for a
 * state that is new. A lane that only forwards has a position, and a home that stays empty.
 */
public final class StoredState implements LaneState {
  private static final Logger LOG = LoggerFactory.getLogger(StoredState.class);

  /** What a transaction has written for this lane. */
  private record Sent(
      Future<RecordMetadata> first,
      Future<RecordMetadata> last,
      StateFormat.Position position,
      HomeClock.@Nullable Saved clock) {}

  private final StateTopic topic;
  private final Supplier<Home> emptyHomes;
  private final int requestPartition;
  private final TopicPartition partition;
  private final Header topicIdHeader;

  private Home home;
  private StateFormat.@Nullable Position position;
  private HomeClock.@Nullable Saved savedClock;
  private long knownTo;
  private @Nullable Sent sent;

  /** No record before this offset is needed, once the rewrite is done if there is one. */
  private long wholeFrom;

  private @Nullable Rewrite rewrite;
  private boolean retentionWasOn;

  /** The position at which the last restore did not add up. */
  private StateFormat.@Nullable Position doubted;

  public StoredState(
      StateTopic topic,
      StateLimits limits,
      int requestPartition,
      InstantSource calendar,
      LongSupplier nanos) {
    this.topic = topic;
    emptyHomes = () -> new Home(topic, limits, calendar, nanos);
    this.requestPartition = requestPartition;
    partition = new TopicPartition(topic.name(), topic.homes().statePartitionOf(requestPartition));
    topicIdHeader =
        new RecordHeader(StateAudit.STATE_TOPIC_ID, topic.id().toString().getBytes(UTF_8));
    clear();
  }

  /** Forgets everything, so that the next restore reads the partition from its start. */
  public void clear() {
    home = emptyHomes.get();
    position = null;
    savedClock = null;
    knownTo = 0;
    wholeFrom = 0;
    rewrite = null;
  }

  public StateTopic topic() {
    return topic;
  }

  public TopicPartition partition() {
    return partition;
  }

  public long knownTo() {
    return knownTo;
  }

  public Store store() {
    return home.store;
  }

  public long heldBytes() {
    return home.store.heldBytes() + home.receipts.usedBytes();
  }

  public int receipts() {
    return home.receipts.count();
  }

  public double receiptShare() {
    return home.receipts.usedShare(home.clock.present());
  }

  /** No job is left to run, and no batch is in hand. */
  public void caughtUp() {
    home.clock.caughtUp();
  }

  public boolean isHome() {
    return partition.partition() == requestPartition;
  }

  /** Passes the records that the partition no longer has. The checksum tells if they mattered. */
  public void skipTo(long start) {
    wholeFrom = position == null && start > knownTo ? start : wholeFrom;
    knownTo = Math.max(knownTo, start);
  }

  public void restore(Iterable<ConsumerRecord<byte[], byte[]>> records, long nextOffset) {
    for (ConsumerRecord<byte[], byte[]> record : records) {
      StateFormat.Stored stored = StateFormat.read(record);
      if (stored instanceof StateFormat.Position recorded
          && recorded.partition() == requestPartition) {
        position = recorded;
        savedClock = StateFormat.clockOf(record);
      } else if (stored instanceof StateFormat.Entry entry && isHome()) {
        if (topic.homes().of(entry.name().get()) != requestPartition) {
          throw StateFormat.refusal(
              record,
              "is not on its key's home partition, so it was copied here. " + topic.wayOut());
        }
        home.store.restore(entry);
      } else if (stored instanceof StateFormat.Bundle bundle && isHome()) {
        home.receipts.restore(bundle);
      }
    }
    knownTo = nextOffset;
  }

  /**
   * Returns whether the entries add up to the checksum that was committed with them. If they do
   * not, all is forgotten and has to be read again: compaction may have removed a tombstone that
   * this state had yet to read, or another worker may have taken the partition over. If the same
   * position fails again, the topic itself is wrong.
   */
  public boolean finishRestore() {
    StateFormat.Summary summary = position == null ? null : position.summary();
    if (summary == null ? isHome() && wholeFrom > 0 : summary.checksum() != home.store.checksum()) {
      if (Objects.equals(position, doubted)) {
        throw notWhole();
      }
      doubted = position;
      clear();
      return false;
    }
    doubted = null;
    home.finishRestore(requireNonNullElse(summary, StateFormat.Summary.NONE), savedClock);
    return true;
  }

  private CannotRun notWhole() {
    return new CannotRun(
        wholeFrom > 0
            ? StateTopic.recordsDeleted(partition, topic.wayOut())
            : ("%s does not hold the state that was committed to it, as when its leader has been away"
                    + " for longer than delete.retention.ms and has missed deletions. If another"
                    + " replica was not away, make that the leader, rebuild this one, and start"
                    + " again. Otherwise what is there may hold %s that were deleted. %s")
                .formatted(partition, topic.handler().noun(), topic.wayOut()));
  }

  /** Begins to write everything again if retention has just been turned on, or has struck. */
  public void keepWhole(boolean retentionIsOn, long start) {
    if (start > wholeFrom || (retentionIsOn && !retentionWasOn)) {
      LOG.warn(
          "{} {}; writing its state again from memory",
          partition,
          start > wholeFrom
              ? "has lost its records before offset " + start
              : "is no longer safe from retention");
      wholeFrom = Math.max(start, knownTo);
      rewrite = new Rewrite(home);
    }
    retentionWasOn = retentionIsOn;
  }

  public boolean isRewriting() {
    return rewrite != null;
  }

  /** Has the next transaction write about so many more bytes again, and returns how many. */
  public long rewriteSome(long bytes) {
    requireNonNull(rewrite).plan(bytes);
    return rewrite.partBytes();
  }

  /** The offset of the next job to run; 0 if none has been run from this request topic. */
  public long nextOffset(Uuid requestTopicId) {
    return position != null && position.topicId().equals(requestTopicId) ? position.offset() : 0;
  }

  @Override
  public int homeOf(Job job) {
    byte[] key = job.stateKey();
    return key == null ? requestPartition : topic.homes().of(key);
  }

  @Override
  public OptionalLong waitOf(Job job) {
    if (job.header(HeaderNames.IDEMPOTENCY_KEY) == null || !job.hasBrokersTimestamp()) {
      return OptionalLong.empty();
    }
    home.clock.advanceTo(job);
    return OptionalLong.of(home.clock.waitedMillis());
  }

  @Override
  public @Nullable Outcome replay(Job job, @Nullable Bytes idempotencyKey, JsonIn json) {
    return home.replay(job, idempotencyKey, json);
  }

  /**
   * An export lacks the names that were deleted, and any home may get one of them again. So its
   * first job goes through the homes in order, and the last one answers it.
   */
  @Override
  public OptionalInt visit(Job job, Value request) {
    if (!Home.beginsImport(job, request)) {
      return OptionalInt.empty();
    }
    home.store.raiseVersionFloor(home.aboveAllExported());
    int next = job.wasForwarded() ? requestPartition + 1 : 0;
    return next < topic.homes().count() ? OptionalInt.of(next) : OptionalInt.empty();
  }

  @Override
  public Outcome solve(Job job, Value request) {
    return home.solve(job, request);
  }

  @Override
  public void keep(Outcome outcome, ToIntFunction<String> maxRecordBytes) {
    home.keep(outcome, maxRecordBytes);
  }

  @Override
  public void discard() {
    home.discard();
  }

  @Override
  public long changedBytes() {
    return home.store.changedBytes()
        + home.receipts.changedBytes()
        + home.events.bytes()
        + (rewrite == null ? 0 : rewrite.partBytes());
  }

  /** The position goes last, so that a reader who has seen it has seen the whole transaction. */
  @Override
  public String send(
      Function<ProducerRecord<byte[], byte[]>, Future<RecordMetadata>> transaction,
      Uuid requestTopicId,
      long nextOffset) {
    var records = new ArrayList<Future<RecordMetadata>>();
    BiConsumer<byte[], byte @Nullable []> write =
        (key, value) -> records.add(transaction.apply(record(key, value, List.of())));
    long checksum = home.store.writeChanges(write);
    home.receipts.writeChanges(write);
    if (rewrite != null) {
      if (requestPartition == 0 && rewrite.beginsWithThisPart()) {
        write.accept(StateFormat.layoutKey(), StateFormat.layoutValue(topic.homes().count()));
      }
      rewrite.writePart(write);
    }
    var summary =
        new StateFormat.Summary(
            checksum,
            home.receipts.droppedToMillis(),
            home.refusedAtMillis,
            home.store.versionFloor());
    var next =
        new StateFormat.Position(
            requestPartition, requestTopicId, nextOffset, isHome() ? summary : null);
    byte[] key = StateFormat.positionKey(requestPartition);
    HomeClock.Saved clock = home.clock.saved();
    List<Header> headers =
        clock == null
            ? List.of(topicIdHeader)
            : List.of(topicIdHeader, StateFormat.clockHeader(clock));
    records.add(transaction.apply(record(key, StateFormat.positionValue(next), headers)));
    sent = new Sent(records.get(0), records.get(records.size() - 1), next, clock);
    return topic.id().toString();
  }

  /** They go to the home's partition, so adding partitions moves no key's events. */
  @Override
  public void sendEvents(java.util.function.Consumer<ProducerRecord<byte[], byte[]>> transaction) {
    home.events.write(
        (key, value) ->
            transaction.accept(new ProducerRecord<>(topic.events(), requestPartition, key, value)));
  }

  private ProducerRecord<byte[], byte[]> record(
      byte[] key, byte @Nullable [] value, List<Header> headers) {
    return new ProducerRecord<>(partition.topic(), partition.partition(), key, value, headers);
  }

  /**
   * Throws unless a restore would find what these states have just sent, and all they had before.
   *
   * <p>A producer carries on into a topic that was deleted and made again. Records that land before
   * the known end show that for free. The topic's id is asked for only if there is no known end, or
   * after a failure, since aborted records may have filled the new topic up to it.
   */
  public static void checkSent(List<StoredState> states, boolean afterFailure, Cluster cluster) {
    if (states.stream().anyMatch(state -> afterFailure || !state.sentPastKnownEnd())) {
      StateTopic topic = states.get(0).topic;
      topic.checkIsStill(cluster.describe(topic.name()));
      states.forEach(StoredState::checkNotTruncated);
    }
  }

  private boolean sentPastKnownEnd() {
    return knownTo > 0 && firstSent().offset() >= knownTo;
  }

  private void checkNotTruncated() {
    if (firstSent().hasOffset() && firstSent().offset() < knownTo) {
      throw new CannotRun(
          "%s ends at offset %d but had reached %d, so Kafka has lost state that this worker holds; a restart goes on from what is left"
              .formatted(partition, firstSent().offset(), knownTo));
    }
  }

  private RecordMetadata firstSent() {
    return Failures.await(requireNonNull(sent).first());
  }

  @Override
  public void commit() {
    Sent committed = requireNonNull(sent);
    sent = null;
    home.commit();
    position = committed.position();
    savedClock = committed.clock();
    if (rewrite != null && rewrite.commit()) {
      rewrite = null;
      LOG.info("{} has the state of request partition {} again", partition, requestPartition);
    }
    knownTo = Math.max(knownTo, Failures.await(committed.last()).offset() + 1);
  }

  @Override
  public void rollBack() {
    sent = null;
    home.rollBack();
    if (rewrite != null) {
      rewrite.rollBack();
    }
  }
}
