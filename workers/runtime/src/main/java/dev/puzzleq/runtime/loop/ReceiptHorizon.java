package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.job.TopicFacts;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a time before which every job has been run, on all request partitions. A receipt may be
 * dropped only once that time is past its window: until then a retry can still be waiting, in a
 * backlog or on another partition from which it has yet to be forwarded.
 *
 * <p>It notes the ends of all partitions, and waits until the group has passed them. By then the
 * jobs before the note have been run or forwarded. Once the group has passed a second note, the
 * forwarded copies have been run too.
 */
final class ReceiptHorizon {
  private static final Logger LOG = LoggerFactory.getLogger(ReceiptHorizon.class);

  private record Note(long atMillis, CompletableFuture<Map<TopicPartition, Long>> ends) {}

  private final Wiring wiring;
  private final TopicFacts facts;
  private @Nullable Note note;
  private @Nullable CompletableFuture<Map<TopicPartition, Long>> offsets;
  private OptionalLong lastPassedNote = OptionalLong.empty();
  private OptionalLong horizon = OptionalLong.empty();

  ReceiptHorizon(Wiring wiring, TopicFacts facts) {
    this.wiring = wiring;
    this.facts = facts;
  }

  /** Takes in an answer or asks the next question, and returns the time as far as it is known. */
  OptionalLong advance() {
    try {
      if (note != null && note.ends().isDone() && isPassed(Failures.await(note.ends()))) {
        horizon = lastPassedNote;
        lastPassedNote = OptionalLong.of(note.atMillis());
        note = null;
      }
      if (note == null) {
        long now = wiring.calendar().millis();
        note =
            new Note(
                now, wiring.cluster().highWatermarks(facts.partitionsOfOwn(wiring.requests())));
      }
    } catch (KafkaException e) {
      LOG.debug("receipts are kept a little longer, since the cluster did not answer", e);
      note = null;
      offsets = null;
    }
    return horizon;
  }

  private boolean isPassed(Map<TopicPartition, Long> ends) {
    if (offsets != null && offsets.isDone()) {
      Map<TopicPartition, Long> found = Failures.await(offsets);
      offsets = null;
      if (ends.entrySet().stream()
          .allMatch(end -> found.getOrDefault(end.getKey(), -1L) >= end.getValue())) {
        return true;
      }
    }
    if (offsets == null) {
      offsets = wiring.cluster().offsets(wiring.ids().group(), ends.keySet());
    }
    return false;
  }
}
