package dev.puzzleq.runtime;

import dev.puzzleq.runtime.job.Job;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes of one poll, which Kafka has no setting for: hundreds of 900 KB requests can
 * hide in one small compressed batch. When a deserializer throws, the consumer returns the records
 * it has and offers the same record again in the next poll. No deserializer sees a record that has
 * neither key nor value.
 *
 * <p>It also counts the consumer's metadata updates, of which only its plug-ins are told.
 */
final class PollBudget implements Deserializer<byte[]>, ClusterResourceListener {
  private static final int BYTES = 512 * 1024;

  private @Nullable Headers current;
  private long spent;

  /** The consumer's heartbeat thread can take in metadata too. */
  final AtomicLong metadataUpdates = new AtomicLong();

  @Override
  public void onUpdate(ClusterResource cluster) {
    metadataUpdates.incrementAndGet();
  }

  /** Must come before each poll. */
  void refill() {
    spent = 0;
    current = null;
  }

  @Override
  @SuppressWarnings(
      "ReferenceEquality") // a record's key and value come with the same headers object
  public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
    if (headers != current) {
      if (spent >= BYTES) {
        throw new IllegalStateException("this poll is full; the record comes with the next");
      }
      current = headers;
      for (Header header : headers.toArray()) {
        spent += Job.heapBytes(header);
      }
    }
    spent += data.remaining();
    return Utils.toArray(data);
  }

  @Override
  public byte[] deserialize(String topic, byte[] data) {
    return data;
  }
}
