package dev.puzzleq.client;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The thread that reads replies. It is in no group: it is told each partition and its position. */
final class ReplyReader implements AutoCloseable {
  private record Start(TopicPartition partition, long offset) {}

  private final Consumer<byte[], byte[]> consumer;
  private final Queue<Start> starts = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Thread thread;
  private volatile boolean closed;

  ReplyReader(Consumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
  }

  static ReplyReader open(ClientSettings settings) {
    // A new partition is not fetched until the fetch under way returns, hence the short wait.
    // A reply can be 1 MB, hence the small polls.
    Map<String, Object> config =
        settings.consumer(Map.of("fetch.max.wait.ms", 100, "max.poll.records", 32));
    return new ReplyReader(
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  void start(Calls calls) {
    var reading = new Thread(() -> run(calls), "puzzleq-replies");
    reading.setDaemon(true);
    thread = reading;
    reading.start();
  }

  /** Reads this partition in place of any other of its topic. */
  void readFrom(TopicPartition partition, long offset) {
    starts.add(new Start(partition, offset));
    wake();
  }

  @SuppressWarnings("deprecation") // CloseOptions is new in 4.1, and applications' BOMs pin 3.9
  private void run(Calls calls) {
    try {
      calls.runOrEnd(() -> pollUntilClosed(calls));
    } finally {
      consumer.close(Duration.ZERO);
    }
  }

  private void pollUntilClosed(Calls calls) {
    while (!closed) {
      try {
        poll(calls);
      } catch (WakeupException e) {
        // There is a new partition to read, or the client is closing.
      }
    }
  }

  private void poll(Calls calls) {
    for (Start start = starts.poll(); start != null; start = starts.poll()) {
      var partitions = new HashSet<>(consumer.assignment());
      String topic = start.partition().topic();
      partitions.removeIf(earlier -> earlier.topic().equals(topic));
      partitions.add(start.partition());
      consumer.assign(partitions);
      consumer.seek(start.partition(), start.offset());
    }
    if (consumer.assignment().isEmpty()) {
      LockSupport.park();
      return;
    }
    try {
      for (ConsumerRecord<byte[], byte[]> reply : consumer.poll(Duration.ofSeconds(1))) {
        Header id = reply.headers().lastHeader(HeaderNames.CORRELATION_ID);
        if (id != null && id.value() != null && reply.value() != null) {
          boolean replayed = reply.headers().lastHeader(HeaderNames.REPLAYED) != null;
          calls.complete(id.value(), reply.value(), replayed);
        }
      }
    } catch (OffsetOutOfRangeException e) {
      consumer.seekToBeginning(e.partitions());
    } catch (AuthenticationException e) {
      if (!Failures.pauseIfBusyLogin(e)) {
        throw e;
      }
    }
  }

  private void wake() {
    consumer.wakeup();
    LockSupport.unpark(thread);
  }

  @Override
  public void close() {
    closed = true;
    if (thread == null) {
      consumer.close();
    } else {
      wake();
    }
  }
}
