package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNull;

import com.sun.management.ThreadMXBean;
import dev.puzzleq.runtime.job.Job;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose polls cannot fill the heap. Kafka has no setting for that: hundreds of 900 KB
 * requests can hide in one small compressed batch.
 *
 * <p>When a deserializer throws, a poll returns the records that it has, and the next poll offers
 * the same record again. That is how the {@link Budget} ends a poll.
 *
 * <p>But the consumer builds all of a record's headers, and calls no deserializer for a record with
 * neither key nor value. A run of those does exhaust the heap in the end, after the garbage
 * collector has held up every thread for minutes. {@link #brake} makes the poll run out at once,
 * while the heap has room. The consumer offers no way to do that, so this is the one place where a
 * worker reaches into its private fields, and only of a consumer that is then thrown away.
 */
final class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int POLL_BYTES = 512 * 1024;

  /** It also counts the consumer's metadata updates, of which only its plug-ins are told. */
  static final class Budget implements Deserializer<byte[]>, ClusterResourceListener {
    /** The consumer's heartbeat thread can take in metadata too. */
    final AtomicLong metadataUpdates = new AtomicLong();

    private @Nullable Headers current;
    private long spent;

    @Override
    public void onUpdate(ClusterResource cluster) {
      metadataUpdates.incrementAndGet();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a key and its value come with the same headers object
    public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
      if (headers != current) {
        if (spent >= POLL_BYTES) {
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

  final Budget budget;
  private final long mostBytes;
  private final Thread thread = Thread.currentThread();

  /** The thread's count of allocated bytes at which the poll under way has had too many. */
  private volatile long limit = Long.MAX_VALUE;

  /** To be made on the thread that polls, with the bytes that a poll may allocate. */
  BoundedConsumer(Map<String, Object> config, Budget budget, long mostBytes) {
    super(config, budget, budget);
    this.budget = budget;
    this.mostBytes = mostBytes;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    budget.spent = 0;
    budget.current = null;
    limit = THREADS.getCurrentThreadAllocatedBytes() + mostBytes;
    try {
      return super.poll(timeout);
    } finally {
      limit = Long.MAX_VALUE;
    }
  }

  /** To be called about ten times a second, by another thread. */
  void brake() {
    // The count is read first, so that it cannot be held against the limit of an earlier poll.
    long allocated = THREADS.getThreadAllocatedBytes(thread.getId());
    if (allocated <= limit) {
      return;
    }
    // A poll also runs the rebalance listener, whose commits may allocate any amount.
    if (Stream.of(thread.getStackTrace())
        .noneMatch(at -> at.getMethodName().equals("fetchRecords"))) {
      limit = allocated + mostBytes;
      return;
    }
    try {
      breakTheFetchInHand(this);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Kafka's consumer is not as in 4.4", e);
    }
  }

  /** Puts an iterator that throws in place of the one that the poll takes its records from. */
  private static void breakTheFetchInHand(Object consumer) throws ReflectiveOperationException {
    Object fetcher = requireNonNull(read(requireNonNull(read(consumer, "delegate")), "fetcher"));
    Object fetch = read(requireNonNull(read(fetcher, "fetchBuffer")), "nextInLineFetch");
    if (fetch != null) {
      Field records = field(fetch.getClass(), "records");
      records.set(
          fetch,
          Proxy.newProxyInstance(
              records.getType().getClassLoader(),
              new Class<?>[] {records.getType()},
              (self, method, arguments) -> {
                if (method.getName().equals("close")) {
                  return null;
                }
                throw new OutOfMemoryError("one poll has taken too much of the heap");
              }));
    }
  }

  private static @Nullable Object read(Object from, String name)
      throws ReflectiveOperationException {
    return field(from.getClass(), name).get(from);
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      for (Field field : each.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new NoSuchFieldException(name);
  }
}
