package dev.puzzleq.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows all that is committed on some topics, from their start. */
public final class Tail implements AutoCloseable {
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<String> topics;
  private final List<ConsumerRecord<byte[], byte[]>> seen = new ArrayList<>();

  Tail(Map<String, String> connection, String... topics) {
    var config = new HashMap<String, Object>(connection);
    config.putAll(
        Map.of(
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20,
            "metadata.max.age.ms",
            500,
            "allow.auto.create.topics",
            false));
    this.consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    this.topics = List.of(topics);
  }

  /** The records that have come since the last call. */
  public ConsumerRecords<byte[], byte[]> poll() {
    Set<TopicPartition> partitions =
        topics.stream()
            .flatMap(topic -> consumer.partitionsFor(topic).stream())
            .map(info -> new TopicPartition(info.topic(), info.partition()))
            .collect(Collectors.toSet());
    if (!consumer.assignment().containsAll(partitions)) {
      consumer.assign(partitions);
    }
    return consumer.assignment().isEmpty()
        ? ConsumerRecords.empty()
        : consumer.poll(Duration.ofMillis(50));
  }

  /** All records so far, once there are at least so many. */
  public List<ConsumerRecord<byte[], byte[]>> awaitCount(int count) {
    Wait.until(count + " records on " + topics, () -> gather() >= count);
    return seen;
  }

  public ConsumerRecord<byte[], byte[]> awaitRecord(
      Predicate<ConsumerRecord<byte[], byte[]>> wanted) {
    Wait.until(
        "a record on " + topics,
        () -> seen.stream().anyMatch(wanted) || (gather() > 0 && seen.stream().anyMatch(wanted)));
    return seen.stream().filter(wanted).findFirst().orElseThrow();
  }

  /** All records that are committed now. */
  public List<ConsumerRecord<byte[], byte[]>> all() {
    Wait.until("the end of " + topics, () -> gather() >= 0 && isAtEnd());
    return seen;
  }

  public boolean isAtEnd() {
    return consumer.endOffsets(consumer.assignment()).entrySet().stream()
        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
  }

  /** Reads until the topic is quiet, or for 50 polls, since some never are. */
  private int gather() {
    Stream.generate(this::poll)
        .limit(50)
        .takeWhile(records -> !records.isEmpty())
        .forEach(records -> records.forEach(seen::add));
    return seen.size();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
