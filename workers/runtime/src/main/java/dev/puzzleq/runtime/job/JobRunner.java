package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.time.InstantSource;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one job through the contract's checks, in their order, to exactly one reply or forward. It
 * does no I/O: what a job produces goes into its lane's {@link Output}.
 */
public final class JobRunner {
  private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);

  private final String puzzle;
  private final String deadLetters;
  private final ReplyRules rules;
  private final InstantSource clock;

  public JobRunner(String puzzle, Topics topics, ReplyRules rules, InstantSource clock) {
    this.puzzle = puzzle;
    this.deadLetters = topics.deadLetters();
    this.rules = rules;
    this.clock = clock;
  }

  /** Returns false, having done nothing, if the job has to wait for news of its reply topic. */
  public boolean run(Job job, Solver solver, Output output) {
    // Routing comes before any check, or an error would overtake the forwarded jobs ahead of it.
    int home = solver.homeOf(job);
    if (home != job.record.partition()) {
      output.addForward(Copies.forward(job, home, rules.maxBytesOfOwn(job.record.topic())));
      return true;
    }
    ReplyAddress address;
    try {
      address = rules.addressOf(job);
    } catch (Rejection refusal) {
      reject(job, read(job).id(), rules.fallback(), refusal, output);
      return true;
    }
    if (address == null) {
      return false;
    }
    JsonIn json = read(job);
    try {
      output.addSuccess(answer(job, json, address, solver));
    } catch (Rejection rejection) {
      solver.discard();
      reject(job, json.id(), address, rejection, output);
    }
    return true;
  }

  private static JsonIn read(Job job) {
    return job.tooLargeToRead() ? JsonIn.skim(job.record.value()) : JsonIn.read(job.record.value());
  }

  private ProducerRecord<byte[], byte[]> answer(
      Job job, JsonIn json, ReplyAddress address, Solver solver) {
    job.checkLimits();
    RetryTerms terms = RetryTerms.of(job);
    byte[] earlier = solver.earlierResult(job, terms);
    if (earlier != null) {
      // A retry has the first job's bytes, and so its id: only the result has to be remembered.
      return fitting(address.reply(job, Envelope.ok(json.id(), puzzle, earlier), true), address);
    }
    terms.checkDeadline(clock);
    try {
      byte[] result = JsonOut.bytes(solver.solve(job, json.root()));
      var reply =
          fitting(address.reply(job, Envelope.ok(json.id(), puzzle, result), false), address);
      solver.keep(job, result, rules);
      return reply;
    } catch (InvalidField fault) {
      throw Rejection.of(fault);
    } catch (Rejection rejection) {
      throw rejection;
    } catch (RuntimeException | StackOverflowError | AssertionError bug) {
      LOG.error("the solver failed on the job at {}", job.source(), bug);
      throw new Rejection(
          ErrorCode.INTERNAL,
          "the solver failed with "
              + bug.getClass().getName()
              + "; report it with the job, which is in "
              + deadLetters);
    }
  }

  private static ProducerRecord<byte[], byte[]> fitting(
      ProducerRecord<byte[], byte[]> reply, ReplyAddress address) {
    if (!address.takes(reply)) {
      throw new Rejection(
          ErrorCode.LIMIT_EXCEEDED,
          "the reply has "
              + reply.value().length
              + " bytes, too many for "
              + reply.topic()
              + "; ask for less in one job");
    }
    return reply;
  }

  private void reject(
      Job job, @Nullable Id id, ReplyAddress address, Rejection rejection, Output output) {
    JobError error = rejection.toError(job.source());
    ProducerRecord<byte[], byte[]> reply =
        address.reply(job, Envelope.error(id, puzzle, error), false);
    ReplyAddress fallback = rules.fallback();
    if (!address.takes(reply) && !reply.topic().equals(fallback.topic().topic())) {
      reject(
          job,
          id,
          fallback,
          ReplyRules.refusal(reply.topic(), "has no room even for an error"),
          output);
      return;
    }
    output.addError(reply, rejection.code());
    if (rejection.code() == ErrorCode.MALFORMED_JSON || rejection.code() == ErrorCode.INTERNAL) {
      output.addDeadLetter(
          Copies.deadLetter(job, deadLetters, rules.maxBytesOfOwn(deadLetters), error));
    }
  }
}
