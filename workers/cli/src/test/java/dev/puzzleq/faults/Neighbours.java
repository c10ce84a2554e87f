package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Callers whose jobs are awkward, and who share the workers with everyone else. */
final class Neighbours {
  static final String KEY = "neighbour";

  private final Rig rig;
  private final Producer<byte[], byte[]> producer;

  Neighbours(Rig rig) {
    this.rig = rig;
    producer = rig.producer(Map.of("linger.ms", 20));
  }

  /** Sends dice jobs to partition 0, each naming another reply topic that does not exist. */
  void nameMissingReplyTopics(int jobs) {
    sendAll(
        IntStream.range(0, jobs)
            .mapToObj(i -> rig.topics.prefix() + ".replies." + UUID.randomUUID())
            .map(missing -> replyingTo(missing, rig.job("dice", 0, KEY, "{'route':'X'}")))
            .toList());
  }

  /** Returns the name of a reply topic that has just been deleted, after a worker replied to it. */
  String deleteAReplyTopicInUse() {
    String topic = rig.createReplyTopic(UUID.randomUUID().toString());
    rig.send(command(topic, "{'op':'create','n':5,'replace':true}"));
    try (Tail replies = rig.newTail(topic)) {
      replies.awaitCount(1);
    }
    Failures.await(rig.admin.deleteTopics(List.of(topic)).all());
    Wait.until(
        "the topic is gone", () -> !Failures.await(rig.admin.listTopics().names()).contains(topic));
    return topic;
  }

  /** Asks for so many replies of 40 KB on a topic of their own, and checks that all come there. */
  void askForLargeReplies(int jobs) {
    String topic = rig.createReplyTopic(UUID.randomUUID().toString());
    var ids = new ArrayList<Integer>();
    try (Tail replies = rig.newTail(topic)) {
      rig.send(command(topic, "{'id':-1,'op':'create','n':200,'replace':true}"));
      sendAll(
          IntStream.range(0, jobs)
              .mapToObj(i -> command(topic, "{'id':" + i + ",'op':'show'}"))
              .toList());
      Wait.until(
          "the last large reply" + rig.logs(),
          () -> {
            for (var records = replies.poll(); !records.isEmpty(); records = replies.poll()) {
              records.forEach(reply -> ids.add(idOfResult(reply)));
            }
            return rig.checkNoUnplannedExit() && ids.contains(jobs - 1);
          });
    }
    assertThat(ids).isEqualTo(IntStream.range(-1, jobs).boxed().toList());
  }

  private static int idOfResult(ConsumerRecord<byte[], byte[]> record) {
    var reply = Json.parse(record.value());
    assertThat(reply.get("error")).isNull();
    return reply.get("id").asInt();
  }

  /** A command for the neighbour's grid. */
  ProducerRecord<byte[], byte[]> command(String replyTopic, String json) {
    return replyingTo(replyTopic, rig.job("wallgrid", null, KEY, json));
  }

  private static ProducerRecord<byte[], byte[]> replyingTo(
      String topic, ProducerRecord<byte[], byte[]> job) {
    job.headers().add(HeaderNames.REPLY_TOPIC, topic.getBytes(UTF_8));
    return job;
  }

  void sendAll(List<ProducerRecord<byte[], byte[]>> jobs) {
    List<Future<RecordMetadata>> sent = jobs.stream().map(producer::send).toList();
    sent.forEach(Failures::await);
  }
}
