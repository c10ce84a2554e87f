package dev.puzzleq.runtime.job;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.state.Entries;
import dev.puzzleq.runtime.state.Receipt;
import dev.puzzleq.runtime.state.Receipts;
import dev.puzzleq.runtime.state.Staged;
import dev.puzzleq.runtime.state.StateTopic;
import dev.puzzleq.runtime.state.Store;
import java.time.InstantSource;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Runs each job at its key's home, on that key's entries, and keeps receipts for its changes. */
public final class StatefulSolver extends Solver {
  private final Handler.Stateful handler;
  private final StateTopic topic;
  private final Store store;
  private final Receipts receipts;
  private final InstantSource clock;

  /** Of the job in hand, once its handler has asked for its entries. */
  private @Nullable Staged staged;

  /** Of the job in hand, if it has an idempotency key. */
  private Receipt.@Nullable Id receiptId;

  public StatefulSolver(
      Handler.Stateful handler,
      StateTopic topic,
      Store store,
      Receipts receipts,
      InstantSource clock) {
    this.handler = handler;
    this.topic = topic;
    this.store = store;
    this.receipts = receipts;
    this.clock = clock;
  }

  @Override
  int homeOf(Job job) {
    byte[] key = job.stateKey();
    return key == null ? job.record.partition() : topic.homes().of(key);
  }

  @Override
  byte @Nullable [] earlierResult(Job job, RetryTerms terms) {
    byte[] key = job.stateKey();
    Bytes idempotencyKey = terms.idempotencyKey();
    if (key == null || idempotencyKey == null) {
      receiptId = null;
      return null;
    }
    receiptId = Receipt.Id.of(key, idempotencyKey.get());
    Receipt receipt = receipts.find(receiptId, Math.min(job.timestamp(), arrival(job)));
    if (receipt != null && receipt.valueHash() != valueHash(job)) {
      throw new Rejection(
          ErrorCode.IDEMPOTENCY_KEY_REUSED,
          "an earlier job with this key had the same "
              + HeaderNames.IDEMPOTENCY_KEY
              + " and another value; retry with the very same bytes, or choose a new idempotency key");
    }
    return receipt == null ? null : receipt.result();
  }

  @Override
  Message solve(Job job, Value request) {
    return handler.handle(request, () -> entries(job));
  }

  private Entries entries(Job job) {
    byte[] key = job.stateKey();
    if (key == null) {
      throw new Rejection(
          ErrorCode.KEY_REQUIRED, "this command needs a name; send it as the record's key");
    }
    if (staged == null) {
      staged = store.stage(key);
    }
    return staged;
  }

  @Override
  void keep(Job job, byte[] result, ReplyRules rules) {
    if (staged != null && staged.isChange()) {
      int maxBytes = rules.maxBytesOfOwn(topic.name());
      if (receiptId == null) {
        staged.keep(maxBytes);
      } else {
        var receipt = new Receipt(receiptId, valueHash(job), arrival(job), result);
        receipts.makeRoomFor(receipt, maxBytes);
        staged.keep(maxBytes);
        receipts.add(receipt);
      }
    }
    staged = null;
  }

  @Override
  void discard() {
    if (staged != null) {
      staged.discard();
    }
    staged = null;
  }

  /**
   * When the job reached Kafka. On a topic that keeps its producers' timestamps, which can be
   * anything, the present stands in: a later time only makes the receipt last longer.
   */
  private long arrival(Job job) {
    return job.record.timestampType() == TimestampType.LOG_APPEND_TIME
        ? job.timestamp()
        : clock.millis();
  }

  private static long valueHash(Job job) {
    return Receipt.hash(requireNonNullElse(job.record.value(), new byte[0]));
  }
}
