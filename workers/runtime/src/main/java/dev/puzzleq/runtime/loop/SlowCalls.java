package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.runtime.job.Job;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says in the log why a call was slow. It looks only at the oldest job that a lane has in a commit,
 * so it costs nothing for each job. All times are the calendar's milliseconds, as a job's is.
 */
final class SlowCalls {
  private static final Logger LOG = LoggerFactory.getLogger(SlowCalls.class);

  static final long SLOW_MILLIS = 1000;
  private static final long LOG_EVERY_MILLIS = 10_000;

  /** The thread's last two minutes are kept, in slots of this length. */
  private static final int SLOT_MILLIS = 100;

  private static final int SLOTS = 1200;

  enum Work {
    JOBS("for other jobs"),
    /** Failed ones too, and the new producer after each. */
    COMMITS("for commits"),
    RESTORES("for restores");

    private final String words;

    Work(String words) {
      this.words = words;
    }
  }

  private final Wiring wiring;
  private final Map<Work, int[]> spent = new EnumMap<>(Work.class);

  /** Which tenth of a second since 1970 each slot is about. */
  private final long[] slots = new long[SLOTS];

  private final Map<TopicPartition, Long> loggedAt = new HashMap<>();
  private long jobLoggedAt;

  SlowCalls(Wiring wiring) {
    this.wiring = wiring;
    for (Work work : Work.values()) {
      spent.put(work, new int[SLOTS]);
    }
  }

  void time(Work work, Runnable doing) {
    long from = wiring.calendar().millis();
    try {
      doing.run();
    } finally {
      long to = wiring.calendar().millis();
      for (long at = Math.max(from, to - SLOTS * SLOT_MILLIS); at < to; ) {
        long next = Math.min(to, (at / SLOT_MILLIS + 1) * SLOT_MILLIS);
        requireNonNull(spent.get(work))[slot(at / SLOT_MILLIS)] += (int) (next - at);
        at = next;
      }
    }
  }

  private int slot(long number) {
    int index = Math.floorMod(number, SLOTS);
    if (slots[index] != number) {
      slots[index] = number;
      spent.values().forEach(millis -> millis[index] = 0);
    }
    return index;
  }

  /** For a job that has itself run for long, and so made others wait. */
  void ranLong(Job job, long millis) {
    long now = wiring.calendar().millis();
    if (Math.abs(now - jobLoggedAt) >= LOG_EVERY_MILLIS) {
      jobLoggedAt = now;
      LOG.warn("{} took {} ms to run", describe(job), millis);
    }
  }

  /** For the lane's oldest job in a batch that has just committed. */
  void committed(Lane lane, Job job) {
    long now = wiring.calendar().millis();
    long arrived = job.timestamp();
    if (now - arrived < SLOW_MILLIS
        || Math.abs(now - loggedAt.getOrDefault(lane.partition(), 0L)) < LOG_EVERY_MILLIS) {
      return;
    }
    loggedAt.put(lane.partition(), now);
    long inLane = Math.max(arrived, job.record.timestamp());
    long assigned = Math.max(inLane, lane.assignedAt);
    long running = Math.max(assigned, lane.startedAt);
    var causes = new StringJoiner(", ");
    add(causes, inLane - arrived, "before it was forwarded");
    add(causes, assigned - inLane, "before a rebalance gave this worker its partition");
    add(causes, running - assigned, "for its partition's restore");
    long known = Math.max(running, now - (SLOTS - 1) * SLOT_MILLIS);
    add(causes, known - running, "too long ago to tell why");
    long rest = now - known;
    for (Work work : Work.values()) {
      long millis = 0;
      for (long number = known / SLOT_MILLIS; number <= now / SLOT_MILLIS; number++) {
        millis += requireNonNull(spent.get(work))[slot(number)];
      }
      add(causes, Math.min(millis, rest), work.words);
      rest -= Math.min(millis, rest);
    }
    add(causes, rest, "for Kafka");
    String clock = job.hasBrokersTimestamp() ? "" : " by its producer's timestamp";
    LOG.info("{} waited {} ms{}: {}", describe(job), now - arrived, clock, causes);
  }

  /** A shorter wait is within the slots' error. */
  private static void add(StringJoiner causes, long millis, String cause) {
    if (millis >= SLOT_MILLIS) {
      causes.add(millis + " ms " + cause);
    }
  }

  private String describe(Job job) {
    JobError.Source source = job.source(wiring.ids().topics().requests(wiring.handler().name()));
    byte[] key = job.key();
    return "the job at %s-%d@%d (%s, trace id %s%s)"
        .formatted(
            source.topic(),
            source.partition(),
            source.offset(),
            key == null ? "no key" : "key " + Printable.quote(new String(key, UTF_8)),
            job.traceId().orElse("none"),
            job.wasForwarded() ? ", forwarded to " + job.place() : "");
  }
}
