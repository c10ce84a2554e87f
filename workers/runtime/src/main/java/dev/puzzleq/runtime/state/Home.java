package dev.puzzleq.runtime.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Versions;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.job.Entries.Access;
import dev.puzzleq.runtime.job.Event;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Outcome;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that one request partition of a keyed puzzle keeps: its keys' entries, its receipts, and its
 * position. A partition that was added after the homes were counted only forwards, so it has a
 * position and nothing else.
 *
 * <p>A home is first {@linkplain #restore restored} from the state topic. Then it {@linkplain #run
 * runs} jobs in memory, and {@linkplain #send sends} what they changed in their transaction. Each
 * batch ends in {@link #commit} or {@link #rollBack}.
 */
public final class Home {
  private static final Logger LOG = LoggerFactory.getLogger(Home.class);
  private static final long WARN_EVERY_MILLIS = Duration.ofMinutes(1).toMillis();
  private static final byte[] NO_BYTES = {};

  /**
   * How much a home may keep, and for how long.
   *
   * @param receiptShareBytes what the heap can spare for receipts. An operator's quota may be more
   */
  public record Limits(
      long quotaBytes, long receiptQuotaBytes, long receiptShareBytes, Duration window) {}

  /** What a transaction has written. */
  private record Sent(
      Future<RecordMetadata> first, Future<RecordMetadata> last, StateFormat.Position position) {}

  private final Handler.Stateful handler;
  private final StateTopic topic;
  private final Limits limits;
  private final int requestPartition;
  private final TopicPartition partition;
  private final TopicPartition eventsPartition;
  private final InstantSource calendar;
  private final LongSupplier nanos;
  private final Events events = new Events();

  private Store store;
  private Receipts receipts;
  private HomeClock clock;
  private StateFormat.@Nullable Position position;
  private @Nullable Sent sent;

  /** The offset of the state partition up to which all is known. A restore goes on from there. */
  private long knownTo;

  /** Where the last restore had to end. */
  private long restoreTo;

  /** No record before this offset is needed, once the rewrite is done if there is one. */
  private long wholeFrom;

  private @Nullable Rewrite rewrite;
  private boolean retentionWasOn;

  /** The position at which the last restore did not add up. */
  private StateFormat.@Nullable Position doubted;

  /** When a full quota last refused a job, or 0. */
  private long refusedAtMillis;

  private long warnAtMillis;

  public Home(
      Handler.Stateful handler,
      StateTopic topic,
      Limits limits,
      int requestPartition,
      InstantSource calendar,
      LongSupplier nanos) {
    this.handler = handler;
    this.topic = topic;
    this.limits = limits;
    this.requestPartition = requestPartition;
    this.calendar = calendar;
    this.nanos = nanos;
    partition = new TopicPartition(topic.name(), requestPartition % topic.homes());
    eventsPartition = new TopicPartition(topic.topics().events(topic.puzzle()), requestPartition);
    clear();
  }

  /** Forgets everything, so that the next restore reads the partition from its start. */
  private void clear() {
    store = new Store(handler::footprint, limits.quotaBytes());
    receipts =
        new Receipts(limits.receiptQuotaBytes(), limits.receiptShareBytes(), limits.window());
    clock = new HomeClock(calendar, nanos, null, 0);
    position = null;
    knownTo = 0;
    wholeFrom = 0;
    rewrite = null;
  }

  public StateTopic topic() {
    return topic;
  }

  /** Of the state topic. */
  public TopicPartition partition() {
    return partition;
  }

  /** It has the home's number, so adding partitions moves no key's events. */
  public TopicPartition eventsPartition() {
    return eventsPartition;
  }

  public long knownTo() {
    return knownTo;
  }

  public Store store() {
    return store;
  }

  public Receipts receipts() {
    return receipts;
  }

  public HomeClock clock() {
    return clock;
  }

  public boolean onlyForwards() {
    return partition.partition() != requestPartition;
  }

  /**
   * Begins a restore, given the offsets that the partition has. It passes the records that are
   * gone, and the checksum will tell if they mattered.
   */
  public void beginRestore(long start, long end) {
    if (knownTo > end) {
      clear();
    }
    wholeFrom = position == null && start > knownTo ? start : wholeFrom;
    knownTo = Math.max(knownTo, start);
    restoreTo = end;
  }

  public long leftToRestore() {
    return Math.max(0, restoreTo - knownTo);
  }

  public void restore(Iterable<ConsumerRecord<byte[], byte[]>> records, long nextOffset) {
    for (ConsumerRecord<byte[], byte[]> record : records) {
      StateFormat.Stored stored = topic.read(record);
      if (stored instanceof StateFormat.Position ran && ran.partition() == requestPartition) {
        position = ran;
      } else if (stored instanceof StateFormat.Entry entry && !onlyForwards()) {
        store.restore(entry);
      } else if (stored instanceof StateFormat.Bundle bundle && !onlyForwards()) {
        receipts.restore(bundle);
      }
    }
    knownTo = nextOffset;
  }

  /**
   * Returns whether the entries add up to the checksum that was committed with them. If they do
   * not, all is forgotten and has to be read again: compaction may have removed a tombstone that
   * this home had yet to read, or another worker may have taken the partition over. If the same
   * position fails again, the topic itself is wrong.
   */
  public boolean finishRestore() {
    StateFormat.Summary stored = position == null ? null : position.summary();
    if (stored == null ? !onlyForwards() && wholeFrom > 0 : stored.checksum() != store.checksum()) {
      if (Objects.equals(position, doubted)) {
        throw wholeFrom > 0 ? topic.recordsDeleted(partition) : topic.doesNotAddUp(partition);
      }
      doubted = position;
      clear();
      return false;
    }
    doubted = null;
    StateFormat.Summary summary = requireNonNullElse(stored, StateFormat.Summary.NONE);
    long newest = Math.max(receipts.newestMillis(), summary.droppedToMillis());
    clock = new HomeClock(calendar, nanos, position == null ? null : position.clock(), newest);
    store.finishRestore(summary.versionFloor());
    receipts.finishRestore(summary.droppedToMillis(), clock.time());
    refusedAtMillis = summary.refusedAtMillis();
    return true;
  }

  /** The offset of the next job to run; 0 if none has been run from this request topic. */
  public long nextOffset(Uuid requestTopicId) {
    return position != null && position.topicId().equals(requestTopicId) ? position.offset() : 0;
  }

  /**
   * Answers a job from its receipt, or else runs it. If this throws a rejection, the job has
   * changed nothing.
   *
   * @param maxBytes the size limit of each of the deployment's topics
   * @param reply takes the outcome, and whether it is from a receipt. It is called before the job
   *     takes effect, so that it too can reject the job
   */
  public <R> R run(
      Job job, JsonIn json, ToIntFunction<String> maxBytes, BiFunction<Outcome, Boolean, R> reply) {
    Receipts.Claim claim = job.isReadOnly() ? null : receipts.claim(job, json, clock);
    if (claim != null && claim.earlier() != null) {
      return reply.apply(claim.earlier(), true);
    }
    job.checkDeadline(calendar);
    Staged entries = store.stage(requireNonNullElse(job.stateKey(), NO_BYTES));
    try {
      Outcome outcome = solve(job, json, entries, claim);
      R answer = reply.apply(outcome, false);
      if (job.isReadOnly()) {
        events.endSharing(entries.name());
      } else if (entries.isChanged() || entries.access != Access.READ) {
        keep(entries, claim, outcome, maxBytes);
      }
      return answer;
    } catch (Rejection rejection) {
      entries.discard();
      throw rejection;
    }
  }

  /** A failure that a retry has to get again is returned. Any other is thrown. */
  private Outcome solve(Job job, JsonIn json, Staged entries, Receipts.@Nullable Claim claim) {
    Value request = json.root();
    var jobs = new KeyJobs(handler, store, calendar);
    Function<Access, Staged> open = access -> open(job, entries, access, request, claim);
    try {
      byte[] result = job.guard(() -> JsonOut.bytes(jobs.handle(job, request, open)));
      if (entries.isChanged()) {
        job.checkMayChange();
      }
      return new Outcome(result, false, entries.version(), entries.isChanged());
    } catch (Rejection rejection) {
      if (claim == null
          || entries.access == Access.READ
          || rejection.code() == ErrorCode.INTERNAL) {
        throw rejection;
      }
      entries.discard();
      return Outcome.of(rejection);
    }
  }

  private Staged open(
      Job job, Staged entries, Access access, Value request, Receipts.@Nullable Claim claim) {
    if (access == Access.UPDATE || access == Access.REPLACE) {
      job.checkMayChange();
    }
    long wanted = access == Access.READ ? 0 : Versions.condition(request, handler.requestFields());
    if (entries.key().length == 0) {
      throw new Rejection(
          ErrorCode.KEY_REQUIRED, "this command needs a name; send it as the record's key");
    }
    if (claim != null && claim.inDoubt() && access != Access.READ) {
      throw new Rejection(
          ErrorCode.DEADLINE_EXCEEDED,
          "the job was not run, because it waited so long to be forwarded that the receipt of an earlier copy may be gone; read the state to see whether a copy ran");
    }
    entries.open(access, wanted);
    return entries;
  }

  /**
   * A deletion is never refused, since it is the way out of a full quota. So it gets its receipt
   * even if that overdraws the receipts' quota: it frees more memory than the receipt takes.
   */
  private void keep(
      Staged entries,
      Receipts.@Nullable Claim claim,
      Outcome outcome,
      ToIntFunction<String> maxBytes) {
    int maxRecordBytes = maxBytes.applyAsInt(partition.topic());
    int maxEventBytes = maxBytes.applyAsInt(eventsPartition.topic());
    Event event = entries.event();
    long previous = entries.previousVersion();
    if (event != null) {
      StateFormat.checkFits(
          entries.key().length + event.mostBytes(), maxEventBytes - Events.OWN_BYTES, "events");
    }
    Receipt receipt = claim == null || entries.access == Access.READ ? null : claim.of(outcome);
    if (receipt != null) {
      StateFormat.checkFits(outcome.json().length, maxRecordBytes, "state");
      if (!receipts.makeRoomFor(receipt) && !entries.deletes()) {
        throw full(
            "has no room for another receipt, so nothing was changed; retry later, or ask the operator to raise the heap or --receipt-quota, or to shorten --idempotency-window");
      }
    }
    if (!entries.keep(maxRecordBytes, receipts.overdraftBytes())) {
      throw full(
          "is full; delete what you no longer need and retry, or ask the operator to raise the quota");
    }
    if (event != null) {
      events.add(entries.name(), event, previous, outcome.version(), maxEventBytes);
    }
    if (receipt != null) {
      receipts.add(receipt, entries.access == Access.REPLACE, maxRecordBytes);
    }
  }

  private Rejection full(String why) {
    refusedAtMillis = calendar.millis();
    if (refusedAtMillis >= warnAtMillis) {
      warnAtMillis = refusedAtMillis + WARN_EVERY_MILLIS;
      LOG.warn("refusing jobs, because a home partition of {} {}", handler.name(), why);
    }
    return new Rejection(ErrorCode.CAPACITY_EXCEEDED, "this key's partition " + why);
  }

  /** About how much the next transaction will write for the jobs that have run. */
  public long changedBytes() {
    return store.changedBytes() + receipts.changedBytes() + events.bytes();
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
      byte[] layout = requestPartition == 0 ? StateFormat.layoutValue(topic.homes()) : null;
      rewrite = new Rewrite(store.slots(), receipts.bundles(), layout);
    }
    retentionWasOn = retentionIsOn;
  }

  public boolean isRewriting() {
    return rewrite != null;
  }

  /**
   * Sends the changes since the last commit, and about so many bytes of a rewrite. The position
   * goes last, so that a reader who has seen it has seen the whole transaction.
   */
  public void send(
      Function<ProducerRecord<byte[], byte[]>, Future<RecordMetadata>> transaction,
      Uuid requestTopicId,
      long nextOffset,
      long rewriteBytes) {
    var records = new ArrayList<Future<RecordMetadata>>();
    BiConsumer<byte[], byte @Nullable []> write =
        (key, value) ->
            records.add(
                transaction.apply(
                    new ProducerRecord<>(partition.topic(), partition.partition(), key, value)));
    long checksum = store.writeChanges(write);
    receipts.writeChanges(write);
    if (rewrite != null) {
      rewrite.writePart(rewriteBytes, write);
    }
    var summary =
        new StateFormat.Summary(
            checksum, receipts.droppedToMillis(), refusedAtMillis, store.versionFloor());
    var next =
        new StateFormat.Position(
            requestPartition,
            requestTopicId,
            nextOffset,
            onlyForwards() ? null : summary,
            clock.saved());
    records.add(transaction.apply(StateFormat.record(next, partition, topic.id())));
    sent = new Sent(records.get(0), records.get(records.size() - 1), next);
  }

  public void sendEvents(Consumer<ProducerRecord<byte[], byte[]>> transaction) {
    events.write(
        (key, value) ->
            transaction.accept(
                new ProducerRecord<>(eventsPartition.topic(), requestPartition, key, value)));
  }

  /**
   * Throws unless a restore would find what these homes have just sent, and all they had before.
   *
   * <p>A producer carries on into a topic that was deleted and made again. Records that land before
   * the known end show that for free. The topic's id is asked for only if there is no known end, or
   * after a failure, since aborted records may have filled the new topic up to it.
   */
  public static void checkSent(List<Home> homes, boolean afterFailure, Cluster cluster) {
    if (homes.stream()
        .anyMatch(it -> afterFailure || it.knownTo == 0 || it.sentAt() < it.knownTo)) {
      StateTopic topic = homes.get(0).topic;
      topic.check(cluster.describe(topic.name()));
      for (Home home : homes) {
        if (home.sentAt() >= 0 && home.sentAt() < home.knownTo) {
          throw new CannotRun(
              "%s ends at offset %d but had reached %d, so Kafka has lost state that this worker holds; a restart goes on from what is left"
                  .formatted(home.partition, home.sentAt(), home.knownTo));
        }
      }
    }
  }

  /** Negative if the broker did not say. */
  private long sentAt() {
    return Failures.await(requireNonNull(sent).first()).offset();
  }

  public void commit() {
    position = requireNonNull(sent).position();
    knownTo = Math.max(knownTo, Failures.await(sent.last()).offset() + 1);
    store.commit();
    receipts.commit();
    clock.commit();
    events.clear();
    if (rewrite != null && rewrite.commit()) {
      rewrite = null;
      LOG.info("{} has the state of request partition {} again", partition, requestPartition);
    }
  }

  public void rollBack() {
    store.rollBack();
    receipts.rollBack();
    clock.rollBack();
    events.clear();
  }
}
