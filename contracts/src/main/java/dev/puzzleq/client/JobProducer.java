package dev.puzzleq.client;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The client's producer. When its first login is refused, Kafka's idempotent producer drops its
 * request for a producer id and never sends a record. So until one has reached a broker, and has
 * thus been given no record, a refusal has it replaced.
 */
final class JobProducer {
  private final Map<String, Object> config;
  private volatile Producer<byte[], byte[]> current;
  private volatile boolean kept;

  JobProducer(Map<String, Object> config) {
    this.config = config;
    current = open(config);
  }

  private static Producer<byte[], byte[]> open(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Returns once a record for this topic can be sent. */
  void awaitTopic(String topic) {
    Producer<byte[], byte[]> asked;
    do {
      asked = current;
      try {
        asked.partitionsFor(topic);
      } catch (KafkaException e) {
        if (Failures.has(e, AuthenticationException.class)) {
          replace(asked);
          throw e;
        } else if (asked.equals(current)) { // or else another thread has closed it, to replace it
          throw e;
        }
      }
    } while (!keep(asked));
  }

  private synchronized void replace(Producer<byte[], byte[]> refused) {
    if (!kept && refused.equals(current)) {
      current = open(config);
      refused.close(Duration.ZERO);
    }
  }

  private boolean keep(Producer<byte[], byte[]> asked) {
    if (!kept) {
      synchronized (this) {
        kept |= asked.equals(current);
      }
    }
    return asked.equals(current);
  }

  List<PartitionInfo> partitionsFor(String topic) {
    return current.partitionsFor(topic);
  }

  Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    return current.send(record, callback);
  }

  void close(Duration wait) {
    synchronized (this) {
      kept = true;
    }
    current.close(wait);
  }
}
