package dev.puzzleq.benchmarks.peers;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The ceiling: each poll copied to the response topic in a transaction, with nothing parsed. */
final class ByteCopy {
  private ByteCopy() {}

  static Runnable start(Peer peer) {
    var running = new AtomicBoolean(true);
    CompletableFuture<Void> copying = CompletableFuture.runAsync(() -> copy(peer, running));
    return () -> {
      running.set(false);
      copying.join();
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a failed send fails the commit
  private static void copy(Peer peer, AtomicBoolean running) {
    Map<String, Object> config = peer.producer();
    config.put("transactional.id", "copy");
    String responses = peer.responses();
    try (var consumer =
            new KafkaConsumer<>(
                peer.consumer(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        var producer =
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      consumer.subscribe(List.of(peer.requests()));
      producer.initTransactions();
      while (running.get()) {
        ConsumerRecords<byte[], byte[]> jobs = consumer.poll(Duration.ofMillis(100));
        if (!jobs.isEmpty()) {
          producer.beginTransaction();
          jobs.forEach(
              job -> producer.send(new ProducerRecord<>(responses, job.key(), job.value())));
          producer.sendOffsetsToTransaction(jobs.nextOffsets(), consumer.groupMetadata());
          producer.commitTransaction();
        }
      }
    }
  }
}
