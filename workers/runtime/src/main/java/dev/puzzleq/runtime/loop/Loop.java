package dev.puzzleq.runtime.loop;

import static java.util.stream.Collectors.toSet;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Backoff;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.loop.SlowCalls.Work;
import dev.puzzleq.runtime.reply.FailingTopics;
import dev.puzzleq.runtime.reply.ReplyRules;
import dev.puzzleq.runtime.reply.Sends;
import dev.puzzleq.runtime.reply.TopicFacts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns the order of one thread's work: poll, run jobs until no more are waiting, then commit. An
 * idle loop therefore answers at once, and a busy one batches by itself, with no timer to tune.
 * Between batches it starts the lanes that are new.
 *
 * <p>It blocks in the poll, while it opens a producer, and in a transaction's sends and commit. Of
 * the cluster it asks through a {@link Question}, and waits only in rare cases: a gap in the
 * request topic, and a state topic that has to be checked.
 */
public final class Loop implements AutoCloseable, Membership.BatchInHand {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  private static final Duration IDLE_POLL = Duration.ofSeconds(1);
  private static final Duration JOINING_POLL = Duration.ofMillis(20);

  /** For when an answer from the cluster is due, which cannot wake the poll. */
  private static final Duration SHORT_POLL = Duration.ofMillis(2);

  private static final long SETTLING_NANOS = Duration.ofMillis(4).toNanos();
  private static final long SAMPLE_EVERY_NANOS = Duration.ofMillis(500).toNanos();

  private final Wiring wiring;
  private final LongSupplier clock;
  private final TopicFacts facts;
  private final FailingTopics failing;
  private final Transactions transactions;
  private final RequestTopic requests;
  private final Lanes lanes;
  private final Membership membership;
  private final Intake intake;
  private final Restore restore;
  private final TopicWatch topics;
  private final Turns turns;
  private final Batch batch;
  private final Backoff backoff;
  private final SlowCalls slowCalls;
  private long committedAt;
  private long sampledAt;
  private boolean finished;
  private volatile boolean ready;

  public Loop(Wiring wiring) {
    this.wiring = wiring;
    clock = wiring.clock();
    Set<String> own = wiring.ownTopics().stream().map(TopicPlan::name).collect(toSet());
    facts = new TopicFacts(wiring.cluster(), own, clock);
    failing = new FailingTopics(clock);
    transactions = new Transactions(wiring.producers(), facts, failing);
    requests = new RequestTopic(wiring);
    lanes = new Lanes(wiring);
    intake = new Intake(wiring, lanes, requests);
    restore = new Restore(wiring, lanes, requests);
    topics = new TopicWatch(wiring, lanes);
    String responses = wiring.ids().topics().responses(wiring.handler().name());
    var rules = new ReplyRules(wiring.replyTopics(), facts, failing, responses);
    slowCalls = new SlowCalls(wiring);
    turns = new Turns(wiring, lanes, rules, slowCalls);
    batch = new Batch(wiring, lanes, requests, transactions, facts, slowCalls);
    backoff = new Backoff(clock);
    membership = new Membership(wiring, lanes, this);
    committedAt = clock.getAsLong();
    sampledAt = committedAt;
    wiring.consumer().subscribe(List.of(wiring.requests()), membership);
  }

  /** In its group, with every partition given to it running. Any thread may ask. */
  public boolean isReady() {
    return ready;
  }

  /** Where the job is that is running now. Any thread may ask. */
  public Optional<String> jobInHand() {
    return Optional.ofNullable(turns.inHand.get()).map(Job::place);
  }

  /** One round, which keeps up with the group. Throws {@link CannotRun} if it must be the last. */
  public void step() {
    try {
      if (canRunJobs()) {
        serve();
      } else {
        slowCalls.time(Work.COMMITS, this::prepare);
      }
      membership.advance();
    } catch (KafkaException failure) {
      recover(failure);
    }
    ready =
        membership.isAssignmentStable()
            && membership.isInTouch()
            && canRunJobs()
            && !lanes.any(lane -> !lane.isRunning());
  }

  private boolean canRunJobs() {
    return transactions.hasProducer() && facts.knowsOwnTopics();
  }

  /** Gets a producer and the facts about the own topics, at the start and after a failure. */
  private void prepare() {
    intake.pollGroup(membership.hasJoined() && backoff.isDue() ? SHORT_POLL : JOINING_POLL);
    if (backoff.isDue()) {
      facts.advance(intake.polls());
      if (!transactions.hasProducer() && membership.mayTakeTransactionalId()) {
        transactions.openProducer();
      }
    }
    sampleAndCommitIdleWork();
  }

  private void serve() {
    boolean jobsCame = intake.pollJobs(pollTimeout());
    if (requests.turnsOutNew()) {
      undo();
      lanes.startOver();
    }
    if (!canRunJobs()) {
      return; // that, or a rebalance inside the poll, has ended the batch
    }
    facts.advance(intake.polls());
    if (requests.isConfirmed()) {
      slowCalls.time(Work.JOBS, () -> turns.fill(batch));
      facts.advance(intake.polls());
    }
    boolean hasWork = batch.hasJobs() || lanes.any(Lane::isRewriting);
    if (batch.isFull() || (hasWork && !jobsCame && unsettledNanos() == 0)) {
      commit();
    } else if (batch.hasJobs() && !backoff.isFailing()) {
      // Not after a failure, since a slow job may have outlasted the transaction.
      slowCalls.time(Work.COMMITS, batch::sendEarlyIfLarge);
    }
    if (!batch.hasJobs()) {
      if (requests.isConfirmed()) {
        slowCalls.time(Work.RESTORES, restore::advance);
      }
      sampleAndCommitIdleWork();
    }
  }

  private Duration pollTimeout() {
    if (!requests.isConfirmed()) {
      return SHORT_POLL;
    }
    if (lanes.any(lane -> !lane.queue().isEmpty() && !lane.isBlocked())) {
      return Duration.ZERO;
    }
    if (batch.hasJobs()) {
      return Duration.ofMillis((unsettledNanos() + 999_999) / 1_000_000);
    }
    if (lanes.any(lane -> lane.isBlocked() || !lane.isRunning() || lane.isRewriting())) {
      return SHORT_POLL;
    }
    if (!membership.isAssignmentStable()) {
      return JOINING_POLL;
    }
    return lanes.any(Lane::hasUncommittedWork) ? Duration.ofNanos(SAMPLE_EVERY_NANOS) : IDLE_POLL;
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
      backoff.succeeded();
    }
  }

  /**
   * At most twice a second. It commits offsets that have moved with no job to show, or lag would
   * never reach 0.
   */
  private void sampleAndCommitIdleWork() {
    long now = clock.getAsLong();
    if (now - sampledAt >= SAMPLE_EVERY_NANOS) {
      sampledAt = now;
      restore.reportLongWaits(now);
      wiring.meters().sample(lanes);
      if (canRunJobs()) {
        topics.check(facts);
        commit();
        Lanes.homesOf(lanes.all().stream().filter(Lane::hasCaughtUp).toList())
            .forEach(home -> home.clock().caughtUp());
      }
    }
  }

  /** The one way back from a failure: undo the batch, and go on with a new producer. */
  private void recover(KafkaException failure) {
    if (Failures.has(failure, CannotRun.class)) {
      CannotRun.throwIfFinal(failure);
    }
    long batchBytes = batch.bytes();
    Optional<Sends.Failed> send = transactions.blame(failure);
    batch.abandon();
    wiring.meters().aborts.increment();
    send.ifPresent(failed -> facts.forget(failed.topic()));
    if (send.isPresent() && failing.recordFailure(send.get(), facts.isOwn(send.get().topic()))) {
      LOG.info(
          "redoing the batch after a failed send to {}: {}",
          send.get().topic(),
          Failures.describe(send.get().cause()));
      return;
    }
    KafkaException cause = send.map(failed -> new KafkaException(failed.cause())).orElse(failure);
    backoff.failed(cause);
    if (Failures.has(cause, CommitFailedException.class)) {
      LOG.info("a rebalance overtook the commit; redoing the batch");
      return;
    }
    LOG.warn("starting over from the last commit: {}", Failures.describe(cause));
    LOG.debug("the failure in full", cause);
    batch.limit.failed(batchBytes);
  }

  @Override
  public void commitOrUndo() {
    try {
      if (canRunJobs()) {
        commit();
        topics.lookOnceMore();
        while (lanes.any(Lane::isRewriting)) {
          commit();
        }
      }
    } catch (KafkaException failure) {
      recover(failure);
    }
  }

  @Override
  public void undo() {
    if (batch.hasJobs()) {
      wiring.meters().aborts.increment();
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
    restore.close();
  }
}
