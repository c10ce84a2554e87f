package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns the polling of the request topic. Each lane has its own small queue, and its partition is
 * paused while that queue is full, so that a backlog on one partition leaves room for the others.
 *
 * <p>A pause has a price. The consumer may then send a fetch for idle partitions alone, and the
 * paused one waits for that to time out. So a backlog of quick jobs is paused as seldom as can be.
 */
final class Intake {
  private static final Logger LOG = LoggerFactory.getLogger(Intake.class);
  private static final long FULL_QUEUE_BYTES = 512 * 1024;
  private static final long CATCH_UP_NANOS = Duration.ofMillis(500).toNanos();
  private static final int QUICK_JOBS_A_MILLISECOND = 100;

  /** Quick jobs use up what was fetched so soon that they mostly need no catching up. */
  private static final long CATCH_UP_BESIDE_QUICK_JOBS_NANOS = Duration.ofSeconds(3).toNanos();

  private static final Duration CATCH_UP_POLL = Duration.ofMillis(10);

  /** A poll is small, to bound its memory. A backlog goes faster in rounds of several polls. */
  private static final int POLLS_IN_A_ROW = 8;

  private final Wiring wiring;
  private final Consumer<byte[], byte[]> consumer;
  private final Lanes lanes;
  private final RequestTopic topic;
  private final List<Lane> fetching = new ArrayList<>();
  private long polls;
  private long emptyPollAt;
  private long jobsSinceEmptyPoll;

  Intake(Wiring wiring, Lanes lanes, RequestTopic topic) {
    this.topic = topic;
    this.wiring = wiring;
    this.consumer = wiring.consumer();
    this.lanes = lanes;
    this.emptyPollAt = wiring.clock().getAsLong();
  }

  /** The number of the last poll. */
  long polls() {
    return polls;
  }

  /** Keeps up with the group, and fetches nothing. */
  void pollGroup(Duration timeout) {
    poll(timeout, lane -> false);
  }

  /** Returns whether jobs came. */
  boolean pollJobs(Duration timeout) {
    int jobs = poll(timeout, lane -> true);
    boolean jobsCame = jobs > 0;
    for (int i = 1;
        i < POLLS_IN_A_ROW
            && jobs == wiring.pollRecords()
            && fetching.stream().allMatch(this::hasRoom);
        i++) {
      jobs = poll(Duration.ZERO, lane -> true);
    }
    long busyNanos = wiring.clock().getAsLong() - emptyPollAt;
    boolean quick = jobsSinceEmptyPoll > QUICK_JOBS_A_MILLISECOND * busyNanos / 1_000_000;
    boolean due = busyNanos > (quick ? CATCH_UP_BESIDE_QUICK_JOBS_NANOS : CATCH_UP_NANOS);
    if (jobsCame && due) {
      catchUp();
    }
    if (!jobsCame || due) {
      emptyPollAt = wiring.clock().getAsLong();
      jobsSinceEmptyPoll = 0;
    }
    return jobsCame;
  }

  private boolean hasRoom(Lane lane) {
    return lane.queue().size() < POLLS_IN_A_ROW * wiring.pollRecords()
        && lane.queuedBytes() < FULL_QUEUE_BYTES;
  }

  /**
   * The consumer sends no fetch to a broker while it still holds records from that broker for a
   * partition that is not paused. Working through them can take many seconds, in which a job on a
   * quiet partition is not even fetched. So now and then only the lanes with no jobs are polled.
   */
  private void catchUp() {
    Predicate<Lane> hasNoJobs = lane -> lane.isRunning() && lane.queue().isEmpty();
    boolean jobsCame = true;
    while (jobsCame && lanes.any(hasNoJobs)) {
      jobsCame = poll(CATCH_UP_POLL, hasNoJobs) > 0;
    }
  }

  /** Returns how many jobs came. */
  private int poll(Duration timeout, Predicate<Lane> wanted) {
    long queuedBytes = 0;
    for (Lane lane : lanes.all()) {
      queuedBytes += lane.queuedBytes();
    }
    fetching.clear();
    for (Lane lane : lanes.all()) {
      // Many full queues must not add up to the heap, nor shut out a lane that has no jobs.
      long allQueues = FULL_QUEUE_BYTES + wiring.batchBytes() * (lane.queue().isEmpty() ? 4 : 1);
      if (lane.isRunning() && hasRoom(lane) && queuedBytes < allQueues && wanted.test(lane)) {
        consumer.resume(List.of(lane.partition()));
        fetching.add(lane);
      } else {
        consumer.pause(List.of(lane.partition()));
      }
    }
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = consumer.poll(timeout);
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach(this::skipGap);
      return 0;
    } catch (FencedInstanceIdException e) {
      throw new CannotRun(
          "another worker has started with the same instance id, so this older one stops; give each its own",
          e);
    }
    polls++;
    jobsSinceEmptyPoll += records.count();
    records
        .nextOffsets()
        .forEach(
            (partition, next) -> {
              Lane lane = lanes.of(partition);
              if (lane != null && lane.isRunning()) {
                lane.receive(records.records(partition), next.offset(), polls);
              }
            });
    return records.count();
  }

  /** No reset policy is set, because each of them would skip jobs in silence. */
  private void skipGap(TopicPartition partition, long offset) {
    Lane lane = lanes.of(partition);
    if (lane == null || !lane.isRunning() || !topic.isConfirmed()) {
      return;
    }
    try {
      long first = wiring.cluster().offsetOf(Cluster.Mark.START, partition);
      if (offset < first) {
        LOG.warn(
            "lost up to {} jobs: offsets {} to {} of {} were deleted unread",
            first - offset,
            offset,
            first - 1,
            partition);
        wiring.meters().lost.increment((double) (first - offset));
        lane.seek(first);
      } else {
        long end = wiring.cluster().offsetOf(Cluster.Mark.HIGH_WATERMARK, partition);
        LOG.warn("{} no longer reaches offset {}; going on from its end", partition, offset);
        lane.seek(Math.min(offset, end));
      }
    } catch (RetriableException e) {
      LOG.debug("no answer about {}; the next poll reports its gap again", partition, e);
    }
  }
}
