package dev.puzzleq.runtime.job;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Id;
import dev.puzzleq.contracts.internal.InvalidField;
import dev.puzzleq.contracts.internal.Message;
import dev.puzzleq.contracts.internal.Value;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.state.Entries;
import dev.puzzleq.runtime.state.Homes;
import dev.puzzleq.runtime.state.Staged;
import dev.puzzleq.runtime.state.Store;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one job through the contract's checks, in their order, to exactly one reply or forward. */
public final class JobRunner {
  private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);

  private final Handler handler;
  private final @Nullable Homes homes;
  private final Destinations destinations;
  private final String responses;
  private final String deadLetters;
  private @Nullable Staged staged;

  /** Homes are given for a stateful handler, and only for one. */
  public JobRunner(
      Handler handler, Topics topics, @Nullable Homes homes, Destinations destinations) {
    this.handler = handler;
    this.homes = homes;
    this.destinations = destinations;
    this.responses = topics.responses(handler.puzzle());
    this.deadLetters = topics.deadLetters();
  }

  /** The store is that of the record's partition, if that is a home. */
  public void run(ConsumerRecord<byte[], byte[]> record, @Nullable Store store, Output output) {
    var job = new Job(record);
    // Routing comes before any check, or an error would overtake the forwarded jobs ahead of it.
    byte[] key = job.stateKey();
    int home = homes == null || key == null ? record.partition() : homes.of(key);
    if (home == record.partition()) {
      answer(job, store, output);
    } else {
      output.addForward(job.forwardedTo(home, destinations.own(record.topic()).maxBytes()));
    }
  }

  private void answer(Job job, @Nullable Store store, Output output) {
    JsonIn json =
        job.tooLargeToRead() ? JsonIn.skim(job.record.value()) : JsonIn.read(job.record.value());
    ReplyAddress address = null;
    staged = null;
    try {
      address = ReplyAddress.of(job, responses, destinations);
      job.checkLimits();
      ProducerRecord<byte[], byte[]> reply = address.reply(job, solve(job, json, store));
      if (!address.takes(reply)) {
        throw new Rejection(
            ErrorCode.LIMIT_EXCEEDED,
            "the reply has %d bytes, too many for %s; ask for less in one job"
                .formatted(reply.value().length, reply.topic()));
      }
      if (staged != null) {
        staged.keep();
      }
      output.addSuccess(reply);
    } catch (Rejection rejection) {
      if (staged != null) {
        staged.discard();
      }
      reject(job, json.id(), address, rejection, output);
    }
  }

  private byte[] solve(Job job, JsonIn json, @Nullable Store store) {
    try {
      Value request = json.root();
      Message result =
          handler instanceof Handler.Stateful stateful
              ? stateful.handle(request, () -> entries(job, store))
              : ((Handler.Stateless) handler).handle(request);
      return Envelope.ok(json.id(), handler.puzzle(), result);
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

  private Entries entries(Job job, @Nullable Store store) {
    byte[] key = job.stateKey();
    if (key == null) {
      throw new Rejection(
          ErrorCode.KEY_REQUIRED, "this command needs a name; send it as the record's key");
    }
    if (staged == null) {
      staged = requireNonNull(store).stage(key);
    }
    return staged;
  }

  /** With no address, the one that the job asked for was refused. */
  private void reject(
      Job job,
      @Nullable Id id,
      @Nullable ReplyAddress address,
      Rejection rejection,
      Output output) {
    ReplyAddress to =
        address != null ? address : new ReplyAddress(destinations.own(responses), null);
    JobError error = rejection.toError(job.source());
    ProducerRecord<byte[], byte[]> reply =
        to.reply(job, Envelope.error(id, handler.puzzle(), error));
    if (!to.takes(reply) && !reply.topic().equals(responses)) {
      reject(
          job,
          id,
          null,
          Destinations.refusal(reply.topic(), "has no room even for an error"),
          output);
      return;
    }
    output.addError(reply, rejection.code());
    if (rejection.code() == ErrorCode.MALFORMED_JSON || rejection.code() == ErrorCode.INTERNAL) {
      output.addDeadLetter(
          job.deadLetter(deadLetters, destinations.own(deadLetters).maxBytes(), error));
    }
  }
}
