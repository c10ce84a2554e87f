package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.job.FailedSend;
import dev.puzzleq.runtime.job.FailingTopics;
import dev.puzzleq.runtime.job.ReplyRules;
import dev.puzzleq.runtime.job.TopicFacts;
import dev.puzzleq.runtime.send.SendWatch;
import dev.puzzleq.runtime.send.Transactions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns the order of one thread's work: poll, run jobs until no more are waiting, then commit. An
 * idle loop therefore answers at once, and a busy one batches by itself, with no timer to tune.
 * Between batches it starts the lanes that are new. It blocks only in the poll and in a commit.
 */
public final class Loop implements AutoCloseable, Membership.BatchInHand {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  private static final Duration IDLE_POLL = Duration.ofMillis(200);
  private static final Duration JOINING_POLL = Duration.ofMillis(20);

  /** For when an answer from the cluster is due, which cannot wake the poll. */
  private static final Duration SHORT_POLL = Duration.ofMillis(2);

  private static final long SETTLING_NANOS = Duration.ofMillis(4).toNanos();
  private static final long HOUSEKEEPING_NANOS = Duration.ofMillis(500).toNanos();

  private final Wiring wiring;
  private final LongSupplier clock;
  private final TopicFacts facts;
  private final FailingTopics failing;
  private final Transactions transactions;
  private final SendWatch sendWatch;
  private final Storage storage;
  private final Lanes lanes;
  private final Membership membership;
  private final Intake intake;
  private final OffsetLookup offsets;
  private final Turns turns;
  private final BatchLimit limit;
  private final Batch batch;
  private final Retries retries;
  private final WaitReport waits = new WaitReport();
  private long committedAt;
  private long housekeptAt;
  private boolean finished;
  private volatile boolean ready;

  public Loop(Wiring wiring) {
    this.wiring = wiring;
    clock = wiring.clock();
    facts = new TopicFacts(wiring.cluster(), wiring.ownTopics(), clock);
    failing = new FailingTopics(clock);
    transactions = new Transactions(wiring.producers(), facts, failing);
    sendWatch = new SendWatch(transactions, wiring.cluster(), clock);
    storage = Storage.of(wiring, facts);
    lanes = new Lanes(wiring.consumer(), storage);
    intake = new Intake(wiring, lanes);
    offsets = new OffsetLookup(wiring);
    turns =
        new Turns(
            wiring,
            lanes,
            new ReplyRules(wiring.replyTopics(), facts, failing, wiring.responses()));
    limit = new BatchLimit(wiring.batchBytes(), clock);
    batch = new Batch(wiring, lanes, storage, transactions, facts, limit);
    retries = new Retries(clock);
    membership = new Membership(wiring, lanes, this);
    committedAt = clock.getAsLong();
    housekeptAt = committedAt;
    wiring.consumer().subscribe(List.of(wiring.requests()), membership);
  }

  /** In its group, with every partition given to it running. Any thread may ask. */
  public boolean isReady() {
    return ready;
  }

  /** To be called about ten times a second by one other thread; see {@link SendWatch}. */
  public void watchSends() {
    sendWatch.look();
  }

  /** One round, which keeps up with the group. Throws {@link CannotRun} if it must be the last. */
  public void step() {
    try {
      if (canRunJobs()) {
        serve();
      } else {
        prepare();
      }
    } catch (KafkaException failure) {
      recover(failure);
    }
    ready = membership.hasItsShare() && canRunJobs() && !lanes.any(lane -> !lane.isRunning());
  }

  private boolean canRunJobs() {
    return transactions.hasProducer() && facts.knowsOwnTopics();
  }

  /** Gets a producer and the facts about the own topics, at the start and after a failure. */
  private void prepare() {
    boolean canGoOn = membership.hasJoined() && retries.isDue();
    intake.pollGroup(canGoOn ? SHORT_POLL : JOINING_POLL);
    if (retries.isDue()) {
      facts.receive();
      facts.ask(intake.polls());
      if (!transactions.hasProducer() && membership.mayTakeTransactionalId()) {
        transactions.openProducer();
      }
    }
    keepHouse();
  }

  private void serve() {
    boolean jobsCame = intake.pollJobs(pollTimeout());
    if (!canRunJobs()) {
      return; // a rebalance inside the poll has ended the batch
    }
    facts.receive();
    turns.fill(batch);
    facts.ask(intake.polls());
    if (batch.isFull() || (batch.hasJobs() && !jobsCame && unsettledNanos() == 0)) {
      commit();
    } else if (batch.hasJobs() && retries.lastCommitSucceeded()) {
      batch
          .sendEarlyIfLarge(); // not after a failure: a slow job may have outlasted the transaction
    }
    if (!batch.hasJobs()) {
      offsets.advance(lanes.in(Lane.Phase.WAITING_FOR_OFFSET));
      storage.restore(lanes.in(Lane.Phase.RESTORING));
      membership.advance();
      keepHouse();
    }
  }

  private Duration pollTimeout() {
    if (lanes.any(lane -> lane.queuedJobs() > 0 && !lane.isBlocked())) {
      return Duration.ZERO;
    }
    if (batch.hasJobs()) {
      return Duration.ofMillis((unsettledNanos() + 999_999) / 1_000_000);
    }
    if (lanes.any(lane -> lane.isBlocked() || !lane.isRunning())) {
      return SHORT_POLL;
    }
    return membership.hasItsShare() ? IDLE_POLL : JOINING_POLL;
  }

  /**
   * A commit returns before its markers are written. A transaction that begins before they are is
   * put off by the broker for 20 ms, so it is quicker to gather jobs for a moment first.
   */
  private long unsettledNanos() {
    return Math.max(0, SETTLING_NANOS - (clock.getAsLong() - committedAt));
  }

  private void commit() {
    if (batch.commit()) {
      committedAt = clock.getAsLong();
      retries.succeeded();
    }
  }

  /** Offsets that moved with no job to show are committed too, or lag would never reach 0. */
  private void keepHouse() {
    long now = clock.getAsLong();
    if (now - housekeptAt >= HOUSEKEEPING_NANOS) {
      housekeptAt = now;
      waits.update(lanes, now);
      wiring.meters().sample(lanes);
      if (canRunJobs()) {
        storage.keepHouse(lanes.in(Lane.Phase.RUNNING));
        commit();
      }
    }
  }

  /** The one way back from every failure: undo the batch, and go on with a new producer. */
  private void recover(KafkaException failure) {
    long batchBytes = batch.bytes();
    Optional<FailedSend> send = FailedSend.blamedFor(failure, batch.abandon());
    wiring.meters().aborted();
    send.ifPresent(failed -> facts.forget(failed.topic()));
    if (send.isPresent() && failing.recordFailure(send.get(), facts.isOwn(send.get().topic()))) {
      LOG.info(
          "redoing the batch after a failed send to {}: {}",
          send.get().topic(),
          Failures.describe(send.get().cause()));
      return;
    }
    KafkaException cause = send.map(failed -> new KafkaException(failed.cause())).orElse(failure);
    if (batchBytes > 0 && !Failures.has(cause, CommitFailedException.class)) {
      limit.failed(batchBytes);
    }
    retries.failed(cause);
  }

  @Override
  public void commitOrUndo() {
    try {
      if (canRunJobs()) {
        commit();
      }
    } catch (KafkaException failure) {
      recover(failure);
    }
  }

  @Override
  public void undo() {
    if (batch.hasJobs()) {
      wiring.meters().aborted();
    }
    batch.abandon();
  }

  /** Commits the batch in hand. Jobs that were fetched and not run are left to the next owner. */
  public void finish() {
    ready = false;
    finished = true;
    commitOrUndo();
  }

  /**
   * A loop that has finished leaves its group at once, which a static member otherwise does not.
   */
  @Override
  public void close() {
    ready = false;
    transactions.closeProducer();
    membership.close();
    var leaving =
        finished
            ? CloseOptions.GroupMembershipOperation.LEAVE_GROUP
            : CloseOptions.GroupMembershipOperation.DEFAULT;
    wiring
        .consumer()
        .close(CloseOptions.groupMembershipOperation(leaving).withTimeout(Duration.ofSeconds(3)));
    storage.close();
  }
}
