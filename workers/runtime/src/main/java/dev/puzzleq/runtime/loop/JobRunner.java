package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Copies;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.IdempotencyHeaders;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Outcome;
import dev.puzzleq.runtime.job.Output;
import dev.puzzleq.runtime.reply.ReplyAddress;
import dev.puzzleq.runtime.reply.ReplyRules;
import dev.puzzleq.runtime.state.LaneState;
import java.time.InstantSource;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one job through the contract's checks, in their order, to exactly one reply or forward. It
 * does no I/O: what a job produces goes into its lane's {@link Output}.
 */
final class JobRunner {
  private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);

  /** More than a moved job's copy takes besides its value and the headers that it may leave out. */
  private static final int COPY_BYTES = 32 * 1024;

  /** Null unless the puzzle has slow jobs. */
  private final Handler.@Nullable SometimesSlow sometimesSlow;

  private final String puzzle;
  private final Topics topics;
  private final String requests;
  private final String deadLetters;
  private final ReplyRules rules;
  private final InstantSource clock;

  /** Picks the partition for the next slow job. */
  private int turn = ThreadLocalRandom.current().nextInt();

  JobRunner(Handler handler, Topics topics, ReplyRules rules, InstantSource clock) {
    this.sometimesSlow = handler instanceof Handler.SometimesSlow slow ? slow : null;
    this.puzzle = handler.puzzle();
    this.topics = topics;
    this.requests = topics.requests(puzzle);
    this.deadLetters = topics.deadLetters();
    this.rules = rules;
    this.clock = clock;
  }

  /** Returns false, having done nothing, if the job has to wait for news of its reply topic. */
  boolean run(Job job, LaneState state, Output output) {
    // Routing comes before any check, or an error would overtake the forwarded jobs ahead of it.
    int home = state.homeOf(job);
    if (home != job.record.partition()) {
      forward(job, home, state.waitOf(job), output);
      return true;
    }
    ReplyAddress address;
    try {
      address = rules.addressOf(job);
    } catch (Rejection refusal) {
      reject(job, job.read().id(), rules.fallback(), refusal, false, output);
      return true;
    }
    if (address == null) {
      return false;
    }
    JsonIn json = job.read();
    try {
      answer(job, json, address, state, output);
    } catch (Rejection rejection) {
      state.discard();
      reject(job, json.id(), address, rejection, false, output);
    }
    return true;
  }

  private void forward(Job job, int partition, OptionalLong waited, Output output) {
    output.addForward(
        Copies.forward(job, requests, partition, rules.maxBytesOfOwn(requests), waited));
  }

  private void answer(Job job, JsonIn json, ReplyAddress address, LaneState state, Output output) {
    job.checkLimits();
    IdempotencyHeaders headers = IdempotencyHeaders.of(job);
    Outcome outcome = state.replay(job, headers.idempotencyKey(), json);
    boolean replayed = outcome != null;
    if (outcome == null) {
      headers.checkDeadline(clock);
      if (sometimesSlow != null && movesOn(job, json, sometimesSlow, output)) {
        return;
      }
      OptionalInt next = guarded(job, () -> state.visit(job, json.root()));
      if (next.isPresent()) {
        forward(job, next.getAsInt(), OptionalLong.empty(), output);
        return;
      }
      outcome = guarded(job, () -> state.solve(job, json.root()));
    }
    // The reply is built first, so that a job whose reply does not fit changes nothing.
    ProducerRecord<byte[], byte[]> reply =
        outcome.failed()
            ? null
            : address.fittingReply(job, outcome.reply(json.id(), puzzle), replayed);
    if (!replayed) {
      state.keep(outcome, rules::maxBytesOfOwn);
    }
    if (reply == null) {
      reject(job, json.id(), address, outcome.rejection(), replayed, output);
    } else {
      output.addSuccess(reply);
    }
  }

  /**
   * A slow job with no key is promised no order. It goes to the next partition of the topic for
   * slow jobs, which all cores of all workers serve, so the quick jobs behind it do not wait.
   */
  private boolean movesOn(Job job, JsonIn json, Handler.SometimesSlow slow, Output output) {
    if (job.record.key() != null
        || !job.record.topic().equals(requests)
        || !guarded(job, () -> slow.isSlow(json.root()))) {
      return false;
    }
    String topic = topics.requests(slow.slowQueue());
    int maxBytes = rules.maxBytesOfOwn(topic);
    if (job.record.value().length + COPY_BYTES > maxBytes) {
      return false;
    }
    int partition = Math.floorMod(turn++, rules.partitionsOfOwn(topic));
    output.addForward(Copies.forward(job, topic, partition, maxBytes, OptionalLong.empty()));
    return true;
  }

  /** Whatever a handler throws fails its job, and not the worker. */
  private <T> T guarded(Job job, Supplier<T> handling) {
    try {
      return handling.get();
    } catch (InvalidField fault) {
      throw Rejection.of(fault);
    } catch (Rejection rejection) {
      throw rejection;
    } catch (RuntimeException | StackOverflowError | AssertionError bug) {
      LOG.error("the solver failed on the job at {}", job.source(requests), bug);
      throw new Rejection(
          ErrorCode.INTERNAL,
          "the solver failed with "
              + bug.getClass().getName()
              + "; report it with the job, which is in "
              + deadLetters);
    }
  }

  private void reject(
      Job job,
      @Nullable Id id,
      ReplyAddress address,
      Rejection rejection,
      boolean replayed,
      Output output) {
    JobError error = rejection.toError(job.source(requests));
    ProducerRecord<byte[], byte[]> reply =
        address.reply(job, Envelope.error(id, puzzle, error), replayed);
    ReplyAddress fallback = rules.fallback();
    if (!address.takes(reply) && !reply.topic().equals(fallback.topic().topic())) {
      Rejection noRoom = ReplyRules.refusal(reply.topic(), "has no room even for an error");
      reject(job, id, fallback, noRoom, false, output);
      return;
    }
    output.addError(reply, rejection.code());
    if (rejection.code() == ErrorCode.MALFORMED_JSON || rejection.code() == ErrorCode.INTERNAL) {
      output.addDeadLetter(
          Copies.deadLetter(job, deadLetters, rules.maxBytesOfOwn(deadLetters), error));
    }
  }
}
