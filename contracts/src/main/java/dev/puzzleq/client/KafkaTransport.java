package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.client.PendingJobs.Attempt;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Owns the client's producer, consumer and admin client, and turns jobs into records. */
final class KafkaTransport implements Transport, AutoCloseable {
  /** A wait after which it is worth asking whether the reply topic still exists. */
  static final Duration SUSPICIOUS_WAIT = Duration.ofSeconds(1);

  /**
   * How long to wait for a caller's own reply topic: brokers take a moment to hear of a new one.
   */
  private static final Duration OWN_TOPIC_PATIENCE = Duration.ofSeconds(2);

  private final Topics topics;
  private final @Nullable String ownReplyTopic;
  private final Duration timeout;
  private final String bootstrapServers;
  private final PendingJobs pending;
  private final Producer<byte[], byte[]> producer;
  private final Admin admin;
  private final ReplyReader reader;
  private final ReplyPartitions replyPartitions;
  private final Set<String> puzzlesWithMetadata = ConcurrentHashMap.newKeySet();

  KafkaTransport(
      ClientSettings settings,
      Topics topics,
      @Nullable String ownReplyTopic,
      Duration timeout,
      PendingJobs pending) {
    this.topics = topics;
    this.ownReplyTopic = ownReplyTopic;
    this.timeout = timeout;
    this.bootstrapServers = settings.bootstrapServers();
    this.pending = pending;
    Map<String, Object> config =
        settings.producer(
            Map.ofEntries(
                Map.entry("linger.ms", 0),
                Map.entry("batch.size", 64 * 1024),
                Map.entry("compression.type", "lz4"),
                Map.entry("max.block.ms", timeout.toMillis())));
    // With several requests in flight, a batch can overtake the first batch on a partition that is
    // just being created. The broker then refuses the first batch for good (KAFKA-14359).
    config.putIfAbsent("max.in.flight.requests.per.connection", 1);
    producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    reader = new ReplyReader(settings, pending);
    admin = Admin.create(settings.admin(timeout));
    // Workers that are starting beside the client are about to create the response topics.
    boolean waitLong = ownReplyTopic == null || timeout.compareTo(OWN_TOPIC_PATIENCE) < 0;
    replyPartitions = new ReplyPartitions(admin, reader, waitLong ? timeout : OWN_TOPIC_PATIENCE);
  }

  @Override
  public int prepare(String puzzle) {
    try {
      int partition = replyPartitions.of(replyTopic(puzzle));
      if (!puzzlesWithMetadata.contains(puzzle)) {
        // Waiting here rather than in send() leaves it certain that the job was not sent.
        producer.partitionsFor(topics.requests(puzzle));
        puzzlesWithMetadata.add(puzzle);
      }
      return partition;
    } catch (TimeoutException e) {
      throw withAddress(e);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the callback reports a failure
  public void send(
      Job job, int replyPartition, byte[] correlationId, Consumer<Exception> onFailure) {
    var record = new ProducerRecord<>(topics.requests(job.puzzle()), job.key(), job.request());
    Headers headers = record.headers();
    job.options().headers().forEach(headers::add);
    headers.add(HeaderNames.REPLY_PARTITION, ByteBuffer.allocate(4).putInt(replyPartition).array());
    if (ownReplyTopic != null) {
      headers.add(HeaderNames.REPLY_TOPIC, ownReplyTopic.getBytes(UTF_8));
    }
    headers.add(HeaderNames.CORRELATION_ID, correlationId);
    producer.send(
        record,
        (sent, failure) -> {
          if (failure != null) {
            onFailure.accept(failure instanceof TimeoutException e ? withAddress(e) : failure);
          }
        });
  }

  @Override
  public RuntimeException explainTimeout(String puzzle, boolean sent) {
    if (replyPartitions.isMissing(replyTopic(puzzle))) {
      return new MissingTopicException(replyTopic(puzzle), sent);
    }
    String within = " within " + timeout.toMillis() + " ms";
    if (!sent) {
      return new NotSentException(
          timedOutSending("the job could not be sent to " + topics.requests(puzzle) + within),
          null);
    }
    String message = "no reply" + within + "; check that a " + puzzle + " worker is running";
    if (ownReplyTopic != null) {
      message +=
          " and allows the reply topic (it sends refusals to " + topics.responses(puzzle) + ")";
    }
    return new NoReplyException(message, null);
  }

  /** Fails the jobs whose reply topic was deleted under them, so that they need not time out. */
  void checkReplyTopics() {
    pending.waitingFor(SUSPICIOUS_WAIT).stream()
        .map(attempt -> replyTopic(attempt.puzzle))
        .distinct()
        .forEach(topic -> replyPartitions.check(topic, () -> failJobsAwaiting(topic)));
  }

  CompletableFuture<Void> ping(Duration limit) {
    var options =
        new DescribeClusterOptions().timeoutMs((int) Math.min(limit.toMillis(), Integer.MAX_VALUE));
    return admin
        .describeCluster(options)
        .nodes()
        .toCompletionStage()
        .thenRun(() -> {})
        .toCompletableFuture();
  }

  private void failJobsAwaiting(String topic) {
    for (Attempt attempt : pending.waitingFor(Duration.ZERO)) {
      if (attempt.sent() && replyTopic(attempt.puzzle).equals(topic)) {
        pending.fail(attempt, sent -> new MissingTopicException(topic, sent));
      }
    }
  }

  private String replyTopic(String puzzle) {
    return ownReplyTopic == null ? topics.responses(puzzle) : ownReplyTopic;
  }

  private TimeoutException withAddress(TimeoutException failure) {
    return new TimeoutException(timedOutSending(failure.getMessage()), failure);
  }

  private String timedOutSending(@Nullable String detail) {
    return "timed out sending to Kafka at " + bootstrapServers + ": " + detail;
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
    pending.end(new IllegalStateException("the client is closed"));
    admin.close(Duration.ZERO);
    reader.close();
  }
}
