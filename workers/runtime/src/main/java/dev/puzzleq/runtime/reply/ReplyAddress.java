package dev.puzzleq.runtime.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Output;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Where a reply goes.
 *
 * @param partition null for the producer to pick it by the key
 * @param maxBytes the largest record that the topic takes
 */
public record ReplyAddress(TopicFacts.Found topic, @Nullable Integer partition, int maxBytes) {
  /** How the name ends of the topic on which NestJS waits for a puzzle's replies. */
  static final String NEST_ENDING = ".requests.reply";

  public ProducerRecord<byte[], byte[]> reply(Job job, byte[] value, boolean replayed) {
    byte[] key = job.key();
    Integer to = partition;
    if (to == null && key == null) {
      to = job.record.partition() % topic.info().partitions(); // keeps keyless replies in order too
    }
    if (!job.hasHeaders) {
      return new ProducerRecord<>(topic.info().name(), to, key, value);
    }
    Headers headers = job.echoedHeaders();
    if (replayed) {
      headers.add(HeaderNames.REPLAYED, "true".getBytes(UTF_8));
    }
    if (topic.info().name().endsWith(NEST_ENDING)) {
      headers.add(HeaderNames.NEST_IS_DISPOSED, new byte[1]);
    }
    job.echoIfThereIsRoom(headers, maxBytes - Output.size(key, value, headers));
    return new ProducerRecord<>(topic.info().name(), to, key, value, headers);
  }

  public boolean takes(ProducerRecord<byte[], byte[]> reply) {
    return Output.size(reply) <= maxBytes;
  }
}
