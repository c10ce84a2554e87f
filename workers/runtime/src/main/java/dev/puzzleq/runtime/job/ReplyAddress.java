package dev.puzzleq.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.wire.Rejection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Where a reply goes. With no partition, the producer picks it by the key. */
record ReplyAddress(Destinations.Destination destination, @Nullable Integer partition) {

  /** The address that a job's headers ask for, or else a rejection. */
  static ReplyAddress of(Job job, String responses, Destinations destinations) {
    byte[] name = agreed(job, HeaderNames.REPLY_TOPIC, HeaderNames.SMALLRYE_REPLY_TOPIC);
    byte[] number = agreed(job, HeaderNames.REPLY_PARTITION, HeaderNames.SMALLRYE_REPLY_PARTITION);
    if (name == null && number == null) {
      return new ReplyAddress(destinations.own(responses), null);
    }
    String topic = name == null ? responses : new String(name, UTF_8);
    Integer partition = number == null ? null : partition(number);
    var destination =
        destinations.requested(
            topic, topic.equals(responses), partition == null ? 1 : partition + 1);
    if (destination.compacted() && job.key() == null) {
      throw Destinations.refusal(topic, "is compacted, and the job has no key");
    }
    return new ReplyAddress(destination, partition);
  }

  ProducerRecord<byte[], byte[]> reply(Job job, byte[] value) {
    byte[] key = job.key();
    Integer to = partition;
    if (to == null && key == null) {
      to = job.record.partition() % destination.partitions(); // keeps keyless replies in order too
    }
    return new ProducerRecord<>(
        destination.topic(), to, key, value, job.hasHeaders ? job.echoedHeaders() : null);
  }

  boolean takes(ProducerRecord<byte[], byte[]> reply) {
    return Output.size(reply) <= destination.maxBytes();
  }

  private static byte @Nullable [] agreed(Job job, String spring, String smallRye) {
    byte[] one = job.header(spring);
    byte[] other = job.header(smallRye);
    if (one != null && other != null && !Arrays.equals(one, other)) {
      throw new Rejection(
          ErrorCode.REPLY_TOPIC_REFUSED,
          "the headers " + spring + " and " + smallRye + " differ; send one of them");
    }
    return one != null ? one : other;
  }

  private static int partition(byte[] header) {
    int partition = header.length == 4 ? ByteBuffer.wrap(header).getInt() : -1;
    if (partition < 0 || partition == Integer.MAX_VALUE) {
      throw new Rejection(
          ErrorCode.REPLY_TOPIC_REFUSED,
          "the reply partition header must be a partition's number as 4 bytes, big-endian");
    }
    return partition;
  }
}
