package dev.puzzleq.runtime;

import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.cluster.TopicInfo;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaClientMetrics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The Kafka clients of one thread, and the settings they start from. */
final class Clients implements AutoCloseable {
  /** The least that brokers accept by default. */
  private static final int SESSION_TIMEOUT_MS = 6000;

  private static final int LONGEST_BLOCK_MS = 50_000;

  private final WorkerSettings settings;
  private final ThreadIds ids;
  private final @Nullable MeterRegistry registry;
  private final Map<String, KafkaClientMetrics> metrics = new HashMap<>();

  Clients(WorkerSettings settings, ThreadIds ids, @Nullable MeterRegistry registry) {
    this.settings = settings;
    this.ids = ids;
    this.registry = registry;
  }

  BoundedConsumer consumer(int pollRecords, long pollBytes) {
    var config = new HashMap<String, Object>();
    config.put("group.id", ids.group());
    config.put("group.instance.id", settings.instanceId() == null ? null : ids.groupInstanceId());
    config.put("partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
    config.put("session.timeout.ms", SESSION_TIMEOUT_MS);
    config.put("heartbeat.interval.ms", 1000); // how soon a rebalance is noticed
    config.put("max.poll.interval.ms", 60_000);
    config.put("default.api.timeout.ms", 10_000);
    config.put("metadata.max.age.ms", 10_000); // how soon added partitions are noticed
    // A fetch returns as soon as there is a job, and each empty one costs an idle worker time. But
    // a partition that is resumed is not fetched until the last fetch to its broker has returned.
    config.put("fetch.max.wait.ms", 500);
    config.put("fetch.max.bytes", 2 * 1024 * 1024);
    config.put("max.poll.records", pollRecords);
    Map<String, Object> merged = named(settings.clients().consumer(config), ids.consumerClientId());
    if (pollRecords == 1) {
      merged.put("max.poll.records", 1); // whatever the client properties say
    }
    var consumer = new BoundedConsumer(merged, new BoundedConsumer.Budget(), pollBytes);
    measure("consumer", () -> new KafkaClientMetrics(consumer));
    return consumer;
  }

  Consumer<byte[], byte[]> stateReader() {
    var config = new HashMap<String, Object>();
    config.put("fetch.max.wait.ms", 10); // a new partition waits for the last fetch to return
    config.put("fetch.max.bytes", 4 * 1024 * 1024);
    config.put("max.poll.records", 2000);
    config.put("default.api.timeout.ms", 10_000);
    return new KafkaConsumer<>(
        named(settings.clients().consumer(config), ids.clientId() + "-state"),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }

  Producer<byte[], byte[]> transactionalProducer() {
    var producer = producer(Map.of("transactional.id", ids.transactionalId()));
    measure("producer", () -> new KafkaClientMetrics(producer));
    return producer;
  }

  Producer<byte[], byte[]> producer(Map<String, ?> more) {
    Map<String, Object> config = named(producerConfig(settings.clients()), ids.clientId());
    config.putAll(more);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** A send times out before its transaction does, so that the failure names the topic. */
  static Map<String, Object> producerConfig(ClientSettings clients) {
    int request = clients.number("request.timeout.ms", 5000);
    int delivery = clients.number("delivery.timeout.ms", request + 2000);
    int transaction = clients.number("transaction.timeout.ms", delivery + 3000);
    if (delivery >= transaction) {
      throw new IllegalArgumentException(
          "the client property transaction.timeout.ms must be above delivery.timeout.ms, which is "
              + delivery);
    }
    int block = clients.number("max.block.ms", Math.min(transaction, LONGEST_BLOCK_MS));
    if (delivery >= LONGEST_BLOCK_MS || block > LONGEST_BLOCK_MS) {
      throw new IllegalArgumentException(
          "the client properties request.timeout.ms, delivery.timeout.ms and max.block.ms must stay below "
              + LONGEST_BLOCK_MS
              + ", or a worker that waits for Kafka is taken for stuck");
    }
    var defaults = new HashMap<String, Object>();
    defaults.put("request.timeout.ms", request);
    defaults.put("delivery.timeout.ms", delivery);
    defaults.put("transaction.timeout.ms", transaction);
    defaults.put("max.block.ms", block);
    defaults.put("retry.backoff.ms", 5);
    defaults.put(
        "compression.type", "none"); // KafkaJS and kafka-python read little else as shipped
    // Each partition in a transaction takes a whole batch of the buffer, however little it gets.
    defaults.put("batch.size", 256 * 1024);
    defaults.put("linger.ms", 25); // a commit does not wait for it
    defaults.put("buffer.memory", 8 * 1024 * 1024);
    Map<String, Object> config = clients.producer(defaults);
    config.put("max.request.size", TopicInfo.MAX_RECORD_BYTES);
    return config;
  }

  private static Map<String, Object> named(Map<String, Object> config, String clientId) {
    config.merge("client.id", clientId, (given, ours) -> given + "-" + ours);
    return config;
  }

  private void measure(String client, Supplier<KafkaClientMetrics> binder) {
    if (registry != null) {
      Optional.ofNullable(metrics.remove(client)).ifPresent(KafkaClientMetrics::close);
      metrics.computeIfAbsent(client, unused -> binder.get()).bindTo(registry);
    }
  }

  @Override
  public void close() {
    metrics.values().forEach(KafkaClientMetrics::close);
  }
}
