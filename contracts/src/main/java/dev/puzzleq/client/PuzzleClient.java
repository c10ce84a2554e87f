package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.JsonOut;
import dev.puzzleq.contracts.internal.Value;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends jobs to the workers. It is thread-safe, and meant to be shared.
 *
 * <p>A future fails with {@link JobFailedException} for an error reply, {@link NoReplyException}
 * after the timeout, or Kafka's own exception, say for wrong credentials. Sending blocks while too
 * many jobs are in flight. Futures complete on the thread that reads replies, so give callbacks
 * that block to the {@code ...Async} methods.
 */
public final class PuzzleClient implements AutoCloseable {
  private final Topics topics;
  private final Duration timeout;
  private final @Nullable String replyTopic;
  private final String bootstrapServers;
  private final PendingJobs pending;
  private final Producer<byte[], byte[]> producer;
  private final ReplyReader reader;
  private final ReplyPartitions replyPartitions;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(PuzzleClient::timerThread);

  @SuppressWarnings("FutureReturnValueIgnored") // the sweep ends when the timer is shut down
  private PuzzleClient(Builder builder) {
    var settings = new ClientSettings(builder.properties);
    topics = builder.topics;
    timeout = builder.timeout;
    replyTopic = builder.replyTopic;
    bootstrapServers = settings.bootstrapServers();
    pending = new PendingJobs(builder.maxInFlight, timeout);
    Map<String, Object> config =
        settings.producer(
            Map.of(
                "linger.ms",
                0,
                "batch.size",
                64 * 1024,
                "compression.type",
                "lz4",
                "max.block.ms",
                timeout.toMillis()));
    // With more, a batch can overtake the first one on a partition that is just being made, after
    // which the broker refuses the first for good (KAFKA-14359).
    config.putIfAbsent("max.in.flight.requests.per.connection", 1);
    producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    reader = new ReplyReader(settings, pending);
    replyPartitions = new ReplyPartitions(settings, reader, timeout);
    timer.scheduleWithFixedDelay(
        () -> pending.failOverdue(this::noReply), 100, 100, TimeUnit.MILLISECONDS);
  }

  public static PuzzleClient connect(String bootstrapServers) {
    return builder(bootstrapServers).build();
  }

  public static Builder builder(String bootstrapServers) {
    return new Builder(bootstrapServers);
  }

  public <R> CompletableFuture<R> send(Request<R> request) {
    return send(null, request);
  }

  /** Jobs that one thread sends with one key run in that order. */
  public <R> CompletableFuture<R> send(@Nullable String key, Request<R> request) {
    return sendJson(request.puzzle(), key, JsonOut.bytes(request))
        .thenApply(
            bytes -> {
              Value reply = JsonIn.read(bytes).root();
              if (reply.has("error")) {
                throw JobFailedException.of(JobError.read(reply.get("error")));
              }
              return request.readResult(reply.get("result"));
            });
  }

  public Grid grid(String name) {
    return new Grid(this, name);
  }

  /** Sends a request as it is, and completes with the whole reply, an error reply too. */
  public CompletableFuture<byte[]> sendJson(String puzzle, @Nullable String key, byte[] request) {
    RuntimeException ended = pending.ended();
    if (ended != null) {
      return CompletableFuture.failedFuture(ended);
    }
    if (request.length > Limits.VALUE_BYTES) {
      JobError error = Rejection.tooLarge(request.length, Limits.VALUE_BYTES).toError(null);
      return CompletableFuture.completedFuture(
          Envelope.error(JsonIn.skim(request).id(), puzzle, error));
    }
    var record =
        new ProducerRecord<>(
            topics.requests(puzzle), key == null ? null : key.getBytes(UTF_8), request);
    try {
      int partition =
          replyPartitions.of(replyTopic == null ? topics.responses(puzzle) : replyTopic);
      record
          .headers()
          .add(HeaderNames.REPLY_PARTITION, ByteBuffer.allocate(4).putInt(partition).array());
      if (replyTopic != null) {
        record.headers().add(HeaderNames.REPLY_TOPIC, replyTopic.getBytes(UTF_8));
      }
      return produce(record, pending.add(puzzle));
    } catch (KafkaException | NoReplyException e) {
      return CompletableFuture.failedFuture(explain(e));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the callback reports a failure
  private CompletableFuture<byte[]> produce(
      ProducerRecord<byte[], byte[]> record, PendingJobs.Pending job) {
    record.headers().add(HeaderNames.CORRELATION_ID, job.correlationId().array());
    try {
      if (!job.reply().isDone()) {
        producer.send(
            record,
            (sent, failure) -> {
              if (failure != null) {
                pending.fail(job, explain(failure));
              }
            });
      }
    } catch (KafkaException | IllegalStateException e) {
      pending.fail(job, e);
    }
    return job.reply();
  }

  private Exception explain(Exception failure) {
    return failure instanceof TimeoutException
        ? new NoReplyException(
            "timed out sending to Kafka at " + bootstrapServers + ": " + failure.getMessage(),
            failure)
        : failure;
  }

  private NoReplyException noReply(String puzzle) {
    String message =
        "no reply within "
            + timeout.toMillis()
            + " ms; check that a "
            + puzzle
            + " worker is running";
    if (replyTopic != null) {
      message +=
          " and allows the reply topic (it sends refusals to " + topics.responses(puzzle) + ")";
    }
    return new NoReplyException(message, null);
  }

  private static Thread timerThread(Runnable task) {
    var thread = new Thread(task, "puzzleq-timeouts");
    thread.setDaemon(true);
    return thread;
  }

  /** Gives unsent jobs a moment to reach Kafka, then fails the futures that still await a reply. */
  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
    pending.end(new IllegalStateException("the client is closed"));
    timer.shutdownNow();
    replyPartitions.close();
    reader.close();
  }

  public static final class Builder {
    private final Map<String, String> properties = new HashMap<>();
    private Topics topics = new Topics(Topics.DEFAULT_PREFIX);
    private Duration timeout = Duration.ofSeconds(30);
    private int maxInFlight = 10_000;
    private @Nullable String replyTopic;

    private Builder(String bootstrapServers) {
      properties.put("bootstrap.servers", bootstrapServers);
    }

    /** Kafka client properties, such as those for TLS and SASL. */
    public Builder properties(Map<String, String> properties) {
      this.properties.putAll(properties);
      return this;
    }

    public Builder topicPrefix(String prefix) {
      this.topics = new Topics(prefix);
      return this;
    }

    /** How long a job waits for its reply: 30 seconds by default, 24 days at most. */
    public Builder timeout(Duration timeout) {
      if (timeout.toMillis() < 1 || timeout.toMillis() > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "the timeout must be from 1 ms to 24 days, not " + timeout);
      }
      this.timeout = timeout;
      return this;
    }

    /** How many jobs may await a reply before sending blocks: 10,000 by default. */
    public Builder maxInFlight(int jobs) {
      if (jobs < 1) {
        throw new IllegalArgumentException("maxInFlight must be at least 1, not " + jobs);
      }
      this.maxInFlight = jobs;
      return this;
    }

    /** An existing topic for this client's replies, such as {@code puzzles.replies.billing}. */
    public Builder replyTopic(String topic) {
      this.replyTopic = topic;
      return this;
    }

    public PuzzleClient build() {
      return new PuzzleClient(this);
    }
  }
}
