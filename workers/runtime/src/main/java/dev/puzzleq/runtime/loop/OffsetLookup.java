package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the group's offsets of the lanes that wait for them, without blocking the loop. An
 * offset is withheld for as long as a transaction may still commit a newer one, so the answer also
 * says that the last owner's work is settled.
 */
final class OffsetLookup {
  private static final long ASK_AGAIN_NANOS = Duration.ofMillis(20).toNanos();
  private static final long HANGING_NANOS = Duration.ofMinutes(2).toNanos();

  private record Question(
      List<Lane> lanes,
      CompletableFuture<Map<TopicPartition, Long>> offsets,
      CompletableFuture<TopicInfo> topic) {}

  private final Wiring wiring;
  private final LongSupplier clock;

  /** Since when the cluster has answered each time that a lane's offset is pending. */
  private final Map<Lane, Long> pendingSince = new HashMap<>();

  private @Nullable Question question;
  private long askAt;

  OffsetLookup(Wiring wiring) {
    this.wiring = wiring;
    this.clock = wiring.clock();
    this.askAt = clock.getAsLong();
  }

  void advance(List<Lane> waiting) {
    pendingSince.keySet().retainAll(waiting);
    Question asked = question;
    if (asked == null && !waiting.isEmpty() && clock.getAsLong() - askAt >= 0) {
      var partitions = waiting.stream().map(Lane::partition).collect(Collectors.toSet());
      question =
          new Question(
              waiting,
              wiring.cluster().offsets(wiring.ids().group(), partitions),
              wiring.cluster().describeLater(wiring.requests()));
    } else if (asked != null && asked.offsets().isDone() && asked.topic().isDone()) {
      question = null;
      try {
        receive(asked, waiting);
      } catch (KafkaException outage) {
        pendingSince.clear();
        throw outage;
      }
    }
  }

  private void receive(Question answered, List<Lane> stillWaiting) {
    Uuid topicId = Failures.await(answered.topic()).id();
    Map<TopicPartition, Long> offsets = Failures.await(answered.offsets());
    long now = clock.getAsLong();
    for (Lane lane : answered.lanes().stream().filter(stillWaiting::contains).toList()) {
      Long offset = offsets.get(lane.partition());
      if (offset != null) {
        lane.offsetFound(offset, topicId);
        continue;
      }
      long waited = now - pendingSince.computeIfAbsent(lane, unused -> now);
      askAt = now + ASK_AGAIN_NANOS + waited / 20;
      if (waited > HANGING_NANOS) {
        throw new CannotRun(
            "the group's offset for "
                + lane.partition()
                + " stays undecided; find and abort the hanging transaction on __consumer_offsets with kafka-transactions.sh");
      }
    }
  }
}
