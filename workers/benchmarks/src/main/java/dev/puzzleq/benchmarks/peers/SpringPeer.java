package dev.puzzleq.benchmarks.peers;

import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.transaction.KafkaTransactionManager;

/** Spring Kafka's transactional batch listener. */
final class SpringPeer {
  private SpringPeer() {}

  @SuppressWarnings("FutureReturnValueIgnored") // a failed send fails the container's commit
  static Runnable start(Peer peer) {
    var producers =
        new DefaultKafkaProducerFactory<>(
            peer.producer(), new ByteArraySerializer(), new ByteArraySerializer());
    producers.setTransactionIdPrefix(peer.group() + "-");
    var template = new KafkaTemplate<>(producers);
    String responses = peer.responses();
    BatchMessageListener<byte[], byte[]> listener =
        jobs ->
            jobs.forEach(
                job -> template.send(responses, job.key(), peer.codec().diagonals(job.value())));
    var properties = new ContainerProperties(peer.requests());
    properties.setKafkaAwareTransactionManager(new KafkaTransactionManager<>(producers));
    properties.setMessageListener(listener);
    var container =
        new KafkaMessageListenerContainer<>(
            new DefaultKafkaConsumerFactory<>(
                peer.consumer(), new ByteArrayDeserializer(), new ByteArrayDeserializer()),
            properties);
    container.start();
    return container::stop;
  }
}
