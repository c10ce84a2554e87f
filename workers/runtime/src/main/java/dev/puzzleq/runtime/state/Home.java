package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Versions;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Event;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Outcome;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the keys that live on one partition have, and the rules for their jobs. */
final class Home {
  private static final Logger LOG = LoggerFactory.getLogger(Home.class);

  private static final long WARN_EVERY_MILLIS = Duration.ofMinutes(1).toMillis();

  final Store store;
  final Receipts receipts;
  final Events events = new Events();

  /** Each restore sets it anew. */
  HomeClock clock;

  /** When a full quota last refused a job, or 0. */
  long refusedAtMillis;

  private final StateTopic topic;
  private final InstantSource calendar;
  private final LongSupplier nanos;
  private long warnAtMillis;

  /** The job in hand has an idempotency key, and no receipt yet. */
  private record Keyed(long id, int check, long timeMillis, boolean inDoubt) {}

  private @Nullable Keyed keyed;

  /** Of the job in hand, once its handler has opened its entries. */
  private @Nullable Staged staged;

  private Entries.Access access = Entries.Access.READ;

  Home(StateTopic topic, StateLimits limits, InstantSource calendar, LongSupplier nanos) {
    this.topic = topic;
    this.calendar = calendar;
    this.nanos = nanos;
    clock = new HomeClock(calendar, nanos, null, 0);
    store = new Store(topic.handler()::footprint, limits.quotaBytes());
    receipts =
        new Receipts(
            limits.receiptQuotaBytes(), limits.receiptShareBytes(), limits.idempotencyWindow());
  }

  void finishRestore(StateFormat.Summary summary, HomeClock.@Nullable Saved time) {
    store.finishRestore(summary.versionFloor());
    clock =
        new HomeClock(
            calendar, nanos, time, Math.max(receipts.newestMillis(), summary.droppedToMillis()));
    receipts.finishRestore(summary.droppedToMillis(), clock.time());
    refusedAtMillis = summary.refusedAtMillis();
  }

  void commit() {
    store.commit();
    receipts.commit();
    clock.commit();
    events.clear();
  }

  void rollBack() {
    store.rollBack();
    receipts.rollBack();
    clock.rollBack();
    events.clear();
  }

  @Nullable Outcome replay(Job job, @Nullable Bytes idempotencyKey, JsonIn json) {
    keyed = null;
    access = Entries.Access.READ;
    byte[] key = job.stateKey();
    if (key == null || idempotencyKey == null) {
      return null;
    }
    clock.advanceTo(job);
    HomeClock.Arrival arrival = clock.arrivalOf(job);
    var name = Receipt.Name.of(key, idempotencyKey.get());
    int check = name.check(json);
    Receipt receipt = receipts.find(name.id(), arrival.earliest());
    if (receipt == null) {
      boolean inDoubt = job.wasForwarded() && receipts.mayHaveDropped(arrival.likeliest());
      keyed = new Keyed(name.id(), check, arrival.latest(), inDoubt);
      return null;
    }

    if (receipt.check() != check
        && receipt.check()
            != name.checkOfBytes(requireNonNullElse(job.record.value(), new byte[0]))) {
      throw new Rejection(
          ErrorCode.IDEMPOTENCY_KEY_REUSED,
          "an earlier job with this key had the same "
              + HeaderNames.IDEMPOTENCY_KEY
              + " and another request, so this one was not run; to retry, send that request again, and give only a new change a new idempotency key");
    }
    return receipt.outcome();
  }

  static boolean beginsImport(Job job, Value request) {
    return job.stateKey() == null && Versions.beginsImport(request);
  }

  /** The original may have gone on after its export, but at less than a version a microsecond. */
  long aboveAllExported() {
    return calendar.millis() * 1000;
  }

  Outcome solve(Job job, Value request) {
    if (beginsImport(job, request)) {
      return Outcome.of(out -> out.put(Versions.IMPORTED, true));
    }
    try {
      Message result = topic.handler().handle(request, wanted -> open(job, request, wanted));
      return staged == null
          ? Outcome.of(result)
          : new Outcome(JsonOut.bytes(result), false, staged.version(), staged.isChanged());
    } catch (Rejection rejection) {
      if (staged == null || !leavesReceipt()) {
        throw rejection;
      }
      discard();
      return Outcome.of(rejection);
    }
  }

  private Entries open(Job job, Value request, Entries.Access wanted) {
    long condition = wanted == Entries.Access.READ ? 0 : Versions.condition(request);
    boolean imported = wanted == Entries.Access.REPLACE && Versions.isImported(request);
    byte[] key = job.stateKey();
    if (key == null) {
      throw new Rejection(
          ErrorCode.KEY_REQUIRED, "this command needs a name; send it as the record's key");
    }
    access = wanted;
    if (keyed != null && keyed.inDoubt() && leavesReceipt()) {
      throw new Rejection(
          ErrorCode.DEADLINE_EXCEEDED,
          "the job was not run, because it waited so long to be forwarded that the receipt of an earlier copy may be gone; read the state to see whether a copy ran");
    }
    staged = store.stage(key);
    long present = staged.versionBefore();
    if (condition != 0 && condition < staged.nextVersion() && condition != present) {
      keyed = null; // versions only rise, so each copy fails by itself, and needs no receipt
    }
    if (condition != 0 && present == 0) {
      throw new Rejection(
          ErrorCode.NOT_FOUND,
          "the key %s names none of the %s, so it has no version; nothing was changed"
              .formatted(Printable.quote(new String(key, UTF_8)), topic.handler().noun()));
    } else if (condition != 0 && condition != present) {
      throw Rejection.versionConflict(condition, present);
    }
    if (imported) {
      staged.skipToVersion(aboveAllExported());
    }
    return staged;
  }

  private boolean leavesReceipt() {
    return keyed != null && access != Entries.Access.READ;
  }

  /**
   * A deletion is never refused, since it is the way out of a full quota. Its receipt may overdraw
   * the receipts' quota, and that much of the entries' quota is lent to them: less than it frees.
   */
  void keep(Outcome outcome, ToIntFunction<String> maxBytesOfTopic) {
    if (access == Entries.Access.READ && !outcome.changed()) {
      staged = null;
      return;
    }
    int maxRecordBytes = maxBytesOfTopic.applyAsInt(topic.name());
    int maxEventBytes = maxBytesOfTopic.applyAsInt(topic.events());
    Event event = staged == null ? null : staged.event();
    long previous = staged == null || access == Entries.Access.REPLACE ? 0 : staged.versionBefore();
    if (staged != null && event != null) {
      Events.checkFits(staged.key(), event, maxEventBytes);
    }
    Receipt receipt = null;
    if (keyed != null && leavesReceipt()) {
      receipt = new Receipt(keyed.id(), keyed.check(), keyed.timeMillis(), outcome);
      StateFormat.checkFits(outcome.json().length, maxRecordBytes);
      if (!receipts.makeRoomFor(receipt) && (staged == null || !staged.deletes())) {
        throw full(
            "has no room for another receipt, so nothing was changed; retry later, or ask the operator to raise the heap or --receipt-quota, or to shorten --idempotency-window");
      }
    }
    if (staged != null && !staged.keep(maxRecordBytes, receipts.overdraftBytes())) {
      throw full(
          "is full; delete what you no longer need and retry, or ask the operator to raise the quota");
    }
    if (staged != null && event != null) {
      events.add(staged.key(), event, previous, outcome.version(), maxEventBytes);
    }
    if (receipt != null) {
      receipts.add(receipt, access == Entries.Access.REPLACE, maxRecordBytes);
    }
    staged = null;
  }

  private Rejection full(String why) {
    refusedAtMillis = calendar.millis();
    if (refusedAtMillis >= warnAtMillis) {
      warnAtMillis = refusedAtMillis + WARN_EVERY_MILLIS;
      LOG.warn("refusing jobs, because a home partition of the {} {}", topic.handler().noun(), why);
    }
    return new Rejection(ErrorCode.CAPACITY_EXCEEDED, "this key's partition " + why);
  }

  void discard() {
    if (staged != null) {
      staged.discard();
    }
    staged = null;
  }
}
