package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.Failures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Owns the client's producer, consumer and admin client, and turns jobs into records. */
final class KafkaTransport implements Transport, AutoCloseable {
  /** How often to ask, while a reply is late, whether its topic still exists. */
  static final Duration TOPIC_CHECK_INTERVAL = Duration.ofSeconds(1);

  /** How long to wait for a reply topic: brokers take a moment to hear of a new one. */
  private static final Duration NEW_TOPIC_WAIT = Duration.ofSeconds(2);

  /** How long the admin client waits for one broker before it asks another. */
  private static final int BROKER_WAIT_MILLIS = 10_000;

  private static final int TRIES_PER_PING = 5;

  private final Topics topics;
  private final @Nullable String ownReplyTopic;
  private final Duration timeout;
  private final String bootstrapServers;
  private final JobProducer producer;
  private final Admin admin;
  private final ReplyReader reader;
  private final ReplyPartitions replyPartitions;
  private final Map<String, RequestPartitions> requestPartitions = new ConcurrentHashMap<>();

  KafkaTransport(
      ClientSettings settings, Topics topics, @Nullable String ownReplyTopic, Duration timeout) {
    this.topics = topics;
    this.ownReplyTopic = ownReplyTopic;
    this.timeout = timeout;
    this.bootstrapServers = settings.bootstrapServers();
    Map<String, Object> config =
        settings.producer(
            Map.ofEntries(
                Map.entry("linger.ms", 0),
                Map.entry("batch.size", 64 * 1024),
                Map.entry("compression.type", "lz4")));
    config.put("max.block.ms", timeout.toMillis());
    // A producer that gives up on a batch goes on with the next, which would skip a grid's command.
    config.put("delivery.timeout.ms", Integer.MAX_VALUE);
    config.put("retries", Integer.MAX_VALUE);
    // With several requests in flight, a batch can overtake the first batch on a partition that is
    // just being created. The broker then refuses the first batch for good (KAFKA-14359).
    config.putIfAbsent("max.in.flight.requests.per.connection", 1);
    Map<String, Object> adminConfig = settings.admin(timeout);
    int brokerWait = settings.number("request.timeout.ms", BROKER_WAIT_MILLIS);
    adminConfig.put("request.timeout.ms", (int) Math.min(timeout.toMillis(), brokerWait));
    var opened = new ArrayList<Runnable>();
    try {
      reader = ReplyReader.open(settings);
      opened.add(reader::close);
      admin = Admin.create(adminConfig);
      opened.add(admin::close);
      // Last, since closing one that waits for a silent broker takes a whole request timeout.
      producer = new JobProducer(config);
    } catch (RuntimeException | Error e) {
      opened.forEach(Runnable::run);
      throw e;
    }
    Duration wait = timeout.compareTo(NEW_TOPIC_WAIT) < 0 ? timeout : NEW_TOPIC_WAIT;
    replyPartitions = new ReplyPartitions(admin, reader, wait);
  }

  void readRepliesFor(Calls calls) {
    reader.start(calls);
  }

  @Override
  public int prepare(String puzzle) {
    try {
      int partition = replyPartitions.of(replyTopic(puzzle));
      // A call that times out here, rather than in send(), is certain not to have been sent.
      producer.awaitTopic(topics.requests(puzzle));
      return partition;
    } catch (MissingTopicException e) {
      // Workers that are starting beside the client are about to create the response topics.
      throw ownReplyTopic == null ? new TimeoutException(e) : e;
    }
  }

  @Override
  public void send(
      Outgoing job, int replyPartition, byte[] correlationId, Consumer<Exception> onRefusal) {
    String topic = topics.requests(job.puzzle());
    Integer partition =
        requestPartitions
            .computeIfAbsent(topic, unused -> new RequestPartitions())
            .of(job.key(), producer.partitionsFor(topic));
    var record = new ProducerRecord<>(topic, partition, job.key(), job.request());
    Headers headers = record.headers();
    job.options().headers().forEach(headers::add);
    headers.add(HeaderNames.REPLY_PARTITION, ByteBuffer.allocate(4).putInt(replyPartition).array());
    if (ownReplyTopic != null) {
      headers.add(HeaderNames.REPLY_TOPIC, ownReplyTopic.getBytes(UTF_8));
    }
    headers.add(HeaderNames.CORRELATION_ID, correlationId);
    // When the producer does not take a record, it calls back on this thread and throws nothing.
    Thread sender = Thread.currentThread();
    var stored =
        producer.send(
            record,
            (metadata, failure) -> {
              if (failure != null && !Thread.currentThread().equals(sender)) {
                onRefusal.accept(failure);
              }
            });
    if (stored.isDone()) {
      Failures.await(stored);
    }
  }

  @Override
  public RuntimeException explainTimeout(String puzzle, boolean sent) {
    if (replyPartitions.isMissing(replyTopic(puzzle))) {
      return new MissingTopicException(replyTopic(puzzle), sent);
    }
    String within = " within " + timeout.toMillis() + " ms";
    if (!sent) {
      return new NotSentException(
          "timed out sending to Kafka at %s: the job could not be sent to %s%s"
              .formatted(bootstrapServers, topics.requests(puzzle), within),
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
  void checkReplyTopics(Calls calls) {
    calls.puzzlesAwaitedFor(TOPIC_CHECK_INTERVAL).stream()
        .map(this::replyTopic)
        .distinct()
        .forEach(topic -> replyPartitions.check(topic, () -> failJobsAwaiting(topic, calls)));
  }

  /**
   * One frozen broker must not speak for the cluster. So while there is no answer the question is
   * put again, and the admin client gives it to a broker that has none outstanding.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the callbacks complete the future returned
  CompletableFuture<Void> ping(Duration limit) {
    var answer = new CompletableFuture<Void>();
    int millis = (int) Math.min(limit.toMillis(), Integer.MAX_VALUE);
    ask(answer, millis)
        .whenComplete(
            (nodes, failure) -> {
              if (failure != null) {
                Calls.asCallback(
                    () -> answer.completeExceptionally(new CompletionException(failure)));
              }
            });
    for (int i = 1; i < TRIES_PER_PING; i++) {
      int delay = millis / TRIES_PER_PING * i;
      CompletableFuture.delayedExecutor(delay, MILLISECONDS, Runnable::run)
          .execute(
              () -> {
                if (!answer.isDone()) {
                  ask(answer, millis - delay);
                }
              });
    }
    return answer;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the first try's failure speaks for all
  private KafkaFuture<?> ask(CompletableFuture<Void> answer, int millis) {
    var nodes = admin.describeCluster(new DescribeClusterOptions().timeoutMs(millis)).nodes();
    nodes.whenComplete(
        (found, failure) -> {
          if (failure == null) {
            Calls.asCallback(() -> answer.complete(null));
          }
        });
    return nodes;
  }

  private void failJobsAwaiting(String topic, Calls calls) {
    for (String puzzle : calls.puzzlesAwaitedFor(Duration.ZERO)) {
      if (replyTopic(puzzle).equals(topic)) {
        calls.failSent(puzzle, new MissingTopicException(topic, true));
      }
    }
  }

  private String replyTopic(String puzzle) {
    return ownReplyTopic == null ? topics.responses(puzzle) : ownReplyTopic;
  }

  /** Gives the producer a moment to deliver what it has. */
  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
    admin.close(Duration.ZERO);
    reader.close();
  }
}
