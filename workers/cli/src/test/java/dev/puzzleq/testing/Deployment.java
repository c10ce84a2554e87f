package dev.puzzleq.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import tools.jackson.databind.JsonNode;

/** A topic prefix of a test's own, seen from outside through plain Kafka clients. */
public class Deployment implements AutoCloseable {
  public final Topics topics;
  public final Admin admin;
  public final String address;

  private final Map<String, String> connection;
  private final Deque<AutoCloseable> opened = new java.util.concurrent.ConcurrentLinkedDeque<>();
  private final Map<String, Tail> tails = new HashMap<>();
  private final Producer<byte[], byte[]> producer;

  /** On the shared broker. */
  public Deployment() {
    this(SharedBroker.address());
  }

  public Deployment(String address) {
    this(Map.of("bootstrap.servers", address), "t" + UUID.randomUUID().toString().substring(0, 8));
  }

  public Deployment(Map<String, String> connection, String prefix) {
    this.connection = connection;
    this.address = connection.get("bootstrap.servers");
    this.topics = new Topics(prefix);
    this.admin = Admin.create(new HashMap<>(connection));
    this.producer = producer(Map.of());
  }

  public final <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  /** Workers for all puzzles in this JVM. */
  public Workers startWorkers() {
    return closing(new Workers(connection, topics));
  }

  /** The arguments of a command, pointed at this deployment. */
  public String[] arguments(String... command) {
    return Stream.concat(
            Stream.of(command),
            Stream.of("--bootstrap-server", address, "--topic-prefix", topics.prefix()))
        .toArray(String[]::new);
  }

  /** Starts a command that knows the puzzles in this jar, and ends with the deployment. */
  public Program startWith(Path ownPuzzles, String... command) {
    return closing(
        new Program(
            Program.puzzleq(arguments(command)),
            Map.of("PUZZLEQ_CLASSPATH", ownPuzzles.toString())));
  }

  public Program.Result run(String input, String... command) {
    return Program.run(input, arguments(command));
  }

  public PuzzleClient.Builder client() {
    return PuzzleClient.builder(address)
        .properties(connection)
        .topicPrefix(topics.prefix())
        .timeout(Duration.ofMinutes(2));
  }

  public final Producer<byte[], byte[]> producer(Map<String, Object> settings) {
    var config = new HashMap<String, Object>(connection);
    config.putAll(Map.of("max.request.size", 64 << 20, "buffer.memory", 64 << 20, "linger.ms", 0));
    config.put("max.in.flight.requests.per.connection", 1);
    config.putAll(settings);
    var made = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    closing(() -> made.close(Duration.ZERO));
    return made;
  }

  /** The JSON may have single quotes. */
  public ProducerRecord<byte[], byte[]> job(
      String puzzle, Integer partition, String key, String json) {
    return new ProducerRecord<>(
        topics.requests(puzzle),
        partition,
        key == null ? null : key.getBytes(UTF_8),
        Json.quoted(json).getBytes(UTF_8));
  }

  public RecordMetadata send(ProducerRecord<byte[], byte[]> record) {
    return Failures.await(producer.send(record));
  }

  /** Sends a job with a correlation id, and returns its reply from that topic. */
  public ConsumerRecord<byte[], byte[]> exchange(
      ProducerRecord<byte[], byte[]> job, String replyTopic) {
    byte[] id = UUID.randomUUID().toString().getBytes(UTF_8);
    job.headers().add(HeaderNames.CORRELATION_ID, id);
    send(job);
    return tail(replyTopic)
        .awaitRecord(reply -> Arrays.equals(header(reply, HeaderNames.CORRELATION_ID), id));
  }

  public JsonNode ask(ProducerRecord<byte[], byte[]> job) {
    return Json.parse(exchange(job, job.topic().replace(".requests", ".responses")).value());
  }

  public JsonNode ask(String puzzle, String key, String json) {
    return ask(job(puzzle, null, key, json));
  }

  public Tail tail(String topic) {
    return tails.computeIfAbsent(topic, this::newTail);
  }

  public Tail newTail(String topic) {
    return closing(new Tail(connection, topic));
  }

  public String createTopic(String name, int partitions, Map<String, String> config) {
    Failures.await(
        admin
            .createTopics(
                List.of(
                    new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(config)))
            .all());
    Wait.forCondition(name + " is known")
        .ignoreExceptions()
        .until(() -> ends(name).size() == partitions);
    return name;
  }

  /** Returns once the broker knows, which is later than the controller. */
  public void deleteTopic(String name) {
    Failures.await(admin.deleteTopics(List.of(name)).all());
    Wait.until(name + " is gone", () -> new AdminCluster(admin).find(name).isEmpty());
  }

  public void configure(String topic, String setting, String value) {
    var change = new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
    Failures.await(
        admin
            .incrementalAlterConfigs(
                Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(change)))
            .all());
    Wait.until(
        setting + " is set",
        () -> value.equals(new AdminCluster(admin).describe(topic).config().get(setting)));
  }

  /** High watermarks. */
  public Map<TopicPartition, Long> ends(String topic) {
    var wanted = new HashMap<TopicPartition, OffsetSpec>();
    for (int i = new AdminCluster(admin).describe(topic).partitions() - 1; i >= 0; i--) {
      wanted.put(new TopicPartition(topic, i), OffsetSpec.latest());
    }
    return Failures.await(admin.listOffsets(wanted).all()).entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, end -> end.getValue().offset()));
  }

  public long lag(String puzzle) {
    var committed =
        Failures.await(
            admin.listConsumerGroupOffsets(topics.group(puzzle)).partitionsToOffsetAndMetadata());
    return ends(topics.requests(puzzle)).entrySet().stream()
        .mapToLong(
            end ->
                end.getValue()
                    - (committed.get(end.getKey()) == null
                        ? 0
                        : committed.get(end.getKey()).offset()))
        .sum();
  }

  public void awaitNoLag(String puzzle) {
    Wait.forCondition("lag returns to 0 on " + puzzle)
        .ignoreExceptions()
        .until(() -> lag(puzzle) == 0);
  }

  public static byte[] header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : header.value();
  }

  @Override
  public void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
    admin.close(Duration.ZERO);
  }
}
