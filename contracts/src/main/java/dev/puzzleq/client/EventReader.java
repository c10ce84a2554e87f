package dev.puzzleq.client;

import dev.puzzleq.contracts.internal.Failures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.jspecify.annotations.Nullable;

/**
 * The thread that reads one puzzle's events for all of a client's followers. It starts at the
 * topic's end, and stops for good when its last follower leaves.
 *
 * <p>It reads every partition, since only the workers know which one a key has. Partitions that are
 * added later get no events.
 */
final class EventReader {
  private final String topic;
  private final Consumer<byte[], byte[]> consumer;
  private final Duration timeout;

  /** Changed under this object's monitor. */
  private final Map<ByteBuffer, Feed> feeds = new ConcurrentHashMap<>();

  private volatile boolean inPlace;
  private volatile boolean stopped;

  EventReader(String topic, Consumer<byte[], byte[]> consumer, Duration timeout) {
    this.topic = topic;
    this.consumer = consumer;
    this.timeout = timeout;
  }

  /** Returns false, having done nothing, if this reader has stopped. */
  @SuppressWarnings("FutureReturnValueIgnored") // the stage only forgets the follower
  boolean add(ByteBuffer key, Follower follower, Supplier<Feed> newFeed) {
    Feed feed;
    synchronized (this) {
      if (stopped) {
        return false;
      }
      feed = feeds.computeIfAbsent(key, unused -> newFeed.get());
      feed.add(follower);
    }
    follower.ended().whenComplete((closed, failure) -> remove(key, feed, follower));
    if (inPlace) {
      feed.serve();
    }
    return true;
  }

  private synchronized void remove(ByteBuffer key, Feed feed, Follower follower) {
    if (feed.remove(follower) && feeds.remove(key, feed) && feeds.isEmpty()) {
      stop();
    }
  }

  private synchronized void stop() {
    if (!stopped) {
      stopped = true;
      consumer.wakeup();
    }
  }

  void fail(Throwable cause) {
    stop();
    feeds.values().forEach(feed -> feed.fail(cause));
  }

  @SuppressWarnings("deprecation") // CloseOptions is new in 4.1, and applications' BOMs pin 3.9
  void run() {
    try {
      while (!stopped) {
        step();
      }
    } catch (RuntimeException | Error failure) {
      if (!stopped) {
        fail(failure);
      }
    } finally {
      consumer.close(Duration.ZERO);
    }
  }

  private void step() {
    try {
      if (inPlace) {
        poll();
      } else {
        takePlace();
      }
    } catch (OffsetOutOfRangeException e) {
      consumer.seekToBeginning(e.partitions());
      feeds.values().forEach(Feed::startOver);
    } catch (AuthenticationException e) {
      if (!Failures.pauseIfBusyLogin(e)) {
        throw e;
      }
    }
  }

  /** The place comes before any snapshot, so that no change can fall between the two. */
  private void takePlace() {
    List<TopicPartition> partitions =
        consumer.partitionsFor(topic, timeout).stream()
            .map(it -> new TopicPartition(topic, it.partition()))
            .toList();
    if (partitions.isEmpty()) {
      throw new MissingTopicException(topic, false);
    }
    consumer.assign(partitions);
    consumer.endOffsets(partitions, timeout).forEach(consumer::seek);
    inPlace = true;
    feeds.values().forEach(Feed::serve);
  }

  private void poll() {
    var ofFeed = new HashMap<Feed, List<KeyEvent>>();
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
      Feed feed = feedOf(record.key());
      KeyEvent event =
          feed == null || record.value() == null ? null : KeyEvent.read(record.value());
      if (event != null) {
        ofFeed.computeIfAbsent(feed, unused -> new ArrayList<>()).add(event);
      }
    }
    ofFeed.forEach((feed, events) -> feed.take(List.copyOf(events)));
  }

  private @Nullable Feed feedOf(byte @Nullable [] key) {
    return key == null ? null : feeds.get(ByteBuffer.wrap(key));
  }
}
