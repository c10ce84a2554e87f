package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Copies;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Outcome;
import dev.puzzleq.runtime.job.Output;
import dev.puzzleq.runtime.reply.ReplyAddress;
import dev.puzzleq.runtime.reply.ReplyRules;
import dev.puzzleq.runtime.state.Home;
import java.time.InstantSource;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Takes one job through the contract's checks, in their order, to exactly one reply or forward. It
 * does no I/O: what a job produces goes into its lane's {@link Output}.
 */
final class JobRunner {
  /** More than a moved job's copy takes besides its value and the headers that it may leave out. */
  private static final int COPY_BYTES = 32 * 1024;

  private static final Set<String> DEAD =
      Set.of(ErrorCode.MALFORMED_JSON.name(), ErrorCode.INTERNAL.name());

  /** A reply, and the error in it if there is one. */
  private record Answer(ProducerRecord<byte[], byte[]> reply, @Nullable JobError error) {}

  private final Handler handler;

  // Kept in fields, because testing for an interface on each job is slow.
  private final Handler.@Nullable Stateless stateless;
  private final Handler.@Nullable SometimesSlow slow;

  private final Topics topics;
  private final String requests;
  private final ReplyRules rules;
  private final InstantSource clock;
  private final Set<String> skipped;

  /** Picks the partition for the next slow job. */
  private int turn = ThreadLocalRandom.current().nextInt();

  JobRunner(
      Handler handler, Topics topics, ReplyRules rules, InstantSource clock, Set<String> skipped) {
    this.handler = handler;
    stateless = handler instanceof Handler.Stateless it ? it : null;
    slow = handler instanceof Handler.SometimesSlow it ? it : null;
    this.topics = topics;
    this.requests = topics.requests(handler.name());
    this.rules = rules;
    this.clock = clock;
    this.skipped = skipped;
  }

  /**
   * Returns false, having done nothing, if the job has to wait for news of its reply topic.
   *
   * @param home null for a stateless puzzle
   */
  boolean run(Job job, @Nullable Home home, Output output) {
    // Routing comes before any check, or an error would overtake the forwarded jobs ahead of it.
    byte[] key = job.stateKey();
    if (home != null && key != null && home.topic().homeOf(key) != job.record.partition()) {
      forward(job, requests, home.topic().homeOf(key), home.clock().waitOf(job), output);
      return true;
    }
    ReplyAddress address;
    try {
      address = rules.addressOf(job);
    } catch (Rejection unusable) {
      Id id = job.read(handler.requestFields()).id();
      add(job, refusal(job, id, rules.fallback(), unusable, false), output);
      return true;
    }
    if (address == null) {
      return false;
    }
    JsonIn json = job.read(handler.requestFields());
    try {
      job.checkLimits();
      if (!skipped.isEmpty() && skipped.contains(job.place())) {
        throw new Rejection(ErrorCode.INTERNAL, "the operator has skipped this job");
      }
      solve(job, json, address, home, output);
    } catch (Rejection rejection) {
      add(job, refusal(job, json.id(), address, rejection, false), output);
    }
    return true;
  }

  private void solve(Job job, JsonIn json, ReplyAddress to, @Nullable Home home, Output output) {
    if (home != null) {
      Answer answer =
          home.run(
              job, json, rules::maxBytesOfOwn, (it, again) -> answer(job, json, to, it, again));
      add(job, answer, output);
      return;
    }
    job.checkDeadline(clock);
    if (slow == null || !movesOn(job, json, slow, output)) {
      Outcome outcome = job.guard(() -> Outcome.of(requireNonNull(stateless).handle(json.root())));
      add(job, answer(job, json, to, outcome, false), output);
    }
  }

  /**
   * A slow job with no key is promised no order. It goes to the next partition of the topic for
   * slow jobs, which all cores of all workers serve, so the quick jobs behind it do not wait.
   */
  private boolean movesOn(Job job, JsonIn json, Handler.SometimesSlow slow, Output output) {
    if (job.record.key() != null
        || !job.record.topic().equals(requests)
        || !job.guard(() -> slow.isSlow(json.root()))) {
      return false;
    }
    String topic = topics.requests(slow.slowQueue());
    if (job.record.value().length + COPY_BYTES > rules.maxBytesOfOwn(topic)) {
      return false;
    }
    int partition = Math.floorMod(turn++, rules.partitionsOfOwn(topic));
    forward(job, topic, partition, OptionalLong.empty(), output);
    return true;
  }

  private void forward(Job job, String topic, int partition, OptionalLong waited, Output output) {
    output.add(
        Output.FORWARD,
        Copies.forward(job, handler, topic, partition, rules.maxBytesOfOwn(topic), waited));
  }

  /** Rejects the job if its result is too large for the reply's topic. */
  private Answer answer(Job job, JsonIn json, ReplyAddress to, Outcome outcome, boolean again) {
    if (outcome.failed()) {
      return refusal(job, json.id(), to, outcome.rejection(), again);
    }
    byte[] value = outcome.reply(json.id(), handler.name());
    ProducerRecord<byte[], byte[]> reply = to.reply(job, value, again);
    if (!to.takes(reply)) {
      throw new Rejection(
          ErrorCode.LIMIT_EXCEEDED,
          "the reply has %d bytes, too many for %s; ask for less in one job"
              .formatted(value.length, reply.topic()));
    }
    return new Answer(reply, null);
  }

  private Answer refusal(
      Job job, @Nullable Id id, ReplyAddress to, Rejection rejection, boolean replayed) {
    JobError error = rejection.toError(job.source(requests));
    ProducerRecord<byte[], byte[]> reply =
        to.reply(job, Envelope.error(id, handler.name(), error), replayed);
    ReplyAddress fallback = rules.fallback();
    if (!to.takes(reply) && !reply.topic().equals(fallback.topic().info().name())) {
      Rejection noRoom = ReplyRules.refusal(reply.topic(), "has no room even for an error");
      return refusal(job, id, fallback, noRoom, false);
    }
    return new Answer(reply, error);
  }

  private void add(Job job, Answer answer, Output output) {
    JobError error = answer.error();
    output.add(error == null ? Output.OK : error.code(), answer.reply());
    if (error != null && DEAD.contains(error.code())) {
      String topic = topics.deadLetters();
      output.add(
          Output.DEAD_LETTER, Copies.deadLetter(job, topic, rules.maxBytesOfOwn(topic), error));
    }
  }
}
