package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Output;
import dev.puzzleq.runtime.state.Home;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Owns all that a thread holds for one request partition: its queue of fetched jobs, its unsent
 * output, its state, and the consumer's position for it. Only a lane changes its fields.
 *
 * <p>The legal transitions between phases are:
 *
 * <ul>
 *   <li>{@code WAITING_FOR_OFFSET} is where a lane begins, when the group assigns its partition.
 *   <li>{@code WAITING_FOR_OFFSET} to {@code RESTORING}, once no open transaction can still move
 *       the group's offset.
 *   <li>{@code RESTORING} to {@code RUNNING}, once its state is as Kafka holds it. A stateless lane
 *       passes through at once.
 *   <li>{@code RUNNING} to {@code RUNNING}, when a batch commits, or fails and is rolled back.
 *   <li>{@code RUNNING} to {@code WAITING_FOR_OFFSET}, when a batch's outcome is unknown. The
 *       offset and the state topic's tail then tell whether it committed.
 * </ul>
 *
 * <p>A lane ends in any phase, when its partition is revoked or lost, or its topic is made anew.
 */
final class Lane {
  enum Phase {
    WAITING_FOR_OFFSET,
    RESTORING,
    RUNNING
  }

  private final TopicPartition partition;
  private final Consumer<byte[], byte[]> consumer;
  private final @Nullable Home home;
  private final Queue<Job> queue = new ArrayDeque<>();

  /** When it was assigned, and when it first ran, in the calendar's milliseconds. */
  final long assignedAt;

  long startedAt;

  private final InstantSource calendar;

  /** The first job of the batch in hand. */
  private @Nullable Job oldest;

  private Phase phase = Phase.WAITING_FOR_OFFSET;
  private Output output = new Output();
  private long queuedBytes;

  /** The first job in the queue waits for news of its reply topic. */
  private boolean blocked;

  private long nanosUsed;

  /** Where the consumer is. Markers and aborted jobs move this on with no record to show. */
  private long polledTo;

  /** The first job that no committed batch has run. */
  private long committed;

  /** Differs from {@link #committed} only until a lane that started elsewhere has committed. */
  private long groupOffset;

  Lane(TopicPartition partition, Wiring wiring, @Nullable Home home) {
    this.partition = partition;
    this.consumer = wiring.consumer();
    this.calendar = wiring.calendar();
    this.assignedAt = calendar.millis();
    this.home = home;
    consumer.pause(List.of(partition));
    // A stand-in, or poll() would itself wait for the group's offset and hold up the other lanes.
    consumer.seek(partition, 0);
  }

  TopicPartition partition() {
    return partition;
  }

  Phase phase() {
    return phase;
  }

  boolean isRunning() {
    return phase == Phase.RUNNING;
  }

  long groupOffset() {
    return groupOffset;
  }

  void offsetFound(long offset) {
    move(Phase.WAITING_FOR_OFFSET, Phase.RESTORING);
    groupOffset = offset;
  }

  /** A skip is committed at once, or a later reset backwards would run the skipped jobs. */
  void restored(long firstJob, boolean skips) {
    move(Phase.RESTORING, Phase.RUNNING);
    groupOffset = skips ? -1 : groupOffset;
    startedAt = startedAt == 0 ? calendar.millis() : startedAt;
    committed = firstJob;
    seek(firstJob);
  }

  /** Commits the lane's part of a batch in memory, or undoes it. */
  void endBatch(Batch.Ending outcome) {
    move(Phase.RUNNING, outcome == Batch.Ending.UNKNOWN ? Phase.WAITING_FOR_OFFSET : Phase.RUNNING);
    output = new Output();
    oldest = null;
    if (outcome == Batch.Ending.COMMITTED) {
      committed = nextOffset();
      groupOffset = committed;
      home().ifPresent(Home::commit);
    } else {
      home().ifPresent(Home::rollBack);
      queue.clear();
      queuedBytes = 0;
      blocked = false;
      seek(committed);
    }
  }

  private void move(Phase from, Phase to) {
    if (phase != from) {
      throw new IllegalStateException(partition + " cannot go from " + phase + " to " + to);
    }
    phase = to;
  }

  /** Goes on from another offset, because the partition no longer has the one that was next. */
  void seek(long offset) {
    consumer.seek(partition, offset);
    polledTo = offset;
  }

  void receive(List<ConsumerRecord<byte[], byte[]>> records, long nextOffset, long poll) {
    for (ConsumerRecord<byte[], byte[]> record : records) {
      var job = new Job(record, poll);
      queue.add(job);
      queuedBytes += job.bytes();
    }
    polledTo = nextOffset;
  }

  /** To be looked at, and not changed. */
  Queue<Job> queue() {
    return queue;
  }

  long queuedBytes() {
    return queuedBytes;
  }

  /** Runs the first job in the queue. Returns false if the job has to wait. */
  boolean runNext(JobRunner runner) {
    blocked = !runner.run(queue.element(), home, output);
    if (!blocked) {
      oldest = oldest == null ? queue.element() : oldest;
      queuedBytes -= queue.remove().bytes();
    }
    return !blocked;
  }

  Optional<Job> oldestInBatch() {
    return Optional.ofNullable(oldest);
  }

  boolean isBlocked() {
    return blocked;
  }

  long nanosUsed() {
    return nanosUsed;
  }

  /** Time in which the lane had no jobs earns it no credit, hence the floor. */
  void charge(long floor, long nanos) {
    nanosUsed = Math.max(nanosUsed, floor) + nanos;
  }

  /** The offset of the first job that has not been run. */
  long nextOffset() {
    Job job = queue.peek();
    return job == null ? polledTo : job.offset();
  }

  /** Jobs count by themselves: those that are run again can end at the group's offset. */
  boolean hasUncommittedWork() {
    return isRunning()
        && (!output.tally().isEmpty() || nextOffset() != groupOffset || isRewriting());
  }

  long lag() {
    return isRunning() ? queue.size() + consumer.currentLag(partition).orElse(0) : 0;
  }

  /** Whether it has committed all that the partition was last known to hold. */
  boolean hasCaughtUp() {
    return isRunning()
        && !hasUncommittedWork()
        && queue.isEmpty()
        && consumer.currentLag(partition).orElse(1) == 0;
  }

  Output output() {
    return output;
  }

  /** About how much the jobs that have run leave to be sent. */
  long unsentBytes() {
    return output.bytes() + (home == null ? 0 : home.changedBytes());
  }

  boolean isRewriting() {
    return isRunning() && home != null && home.isRewriting();
  }

  /** Empty for a stateless puzzle. */
  Optional<Home> home() {
    return Optional.ofNullable(home);
  }
}
