package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNull;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a poll that is filling the heap. The consumer builds all of a record's headers, and calls no
 * deserializer for a record with neither key nor value, so the {@link PollBudget} cannot stop a run
 * of those. Left alone, such a poll does run out of memory, but only after the garbage collector
 * has held up every thread for minutes. This makes it run out at once, while the heap has room.
 *
 * <p>The consumer offers no way to do that, so this is the one class of a worker that reaches into
 * its private fields. It does so only to a consumer that is then thrown away.
 */
final class PollBrake {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final long mostBytes;
  private final Thread thread = Thread.currentThread();

  /** The thread's count of allocated bytes at which the poll under way has had too many. */
  private volatile long limit = Long.MAX_VALUE;

  /** To be made on the thread that polls. */
  PollBrake(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  void pollBegins() {
    limit = THREADS.getCurrentThreadAllocatedBytes() + mostBytes;
  }

  void pollEnds() {
    limit = Long.MAX_VALUE;
  }

  /** To be called about ten times a second, by another thread. */
  void look(KafkaConsumer<?, ?> consumer) {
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
      breakTheFetchInHand(consumer);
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
