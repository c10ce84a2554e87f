package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Question;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the group's offset for each lane that is new. Kafka withholds an offset for as long as a
 * transaction may still commit a newer one, so the answer also says that the last owner's work is
 * settled.
 *
 * <p>A broker that loses a transaction's marker (KAFKA-20734) withholds the offset for good. That
 * shows once every transaction that could be the cause has ended. A lane with a stored position can
 * then go on without the offset; any other has to wait for an operator.
 */
final class GroupOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(GroupOffsets.class);

  private static final Duration ASK_AGAIN_AFTER = Duration.ofMillis(20);
  private static final Duration ASK_AT_LEAST_EVERY = Duration.ofSeconds(2);

  /** A worker's transaction times out by then, unless client properties say otherwise. */
  private static final long SUSPECT_AFTER_NANOS = Duration.ofSeconds(10).toNanos();

  private static final String REMEDY =
      "find the transaction with `kafka-transactions.sh find-hanging --topic __consumer_offsets --broker-id ID --max-transaction-timeout 0`,"
          + " and end it with `kafka-transactions.sh abort --topic __consumer_offsets --partition N --start-offset OFFSET`";

  private final Wiring wiring;
  private final Cluster cluster;
  private final LongSupplier clock;
  private final BiConsumer<Lane, OffsetAndMetadata> found;
  private final Question<Map<TopicPartition, OffsetAndMetadata>> offsets;
  private final Map<Lane, Withheld> withheld = new HashMap<>();

  /** The lanes that the question for offsets is about. */
  private List<Lane> askedFor = List.of();

  GroupOffsets(Wiring wiring, BiConsumer<Lane, OffsetAndMetadata> found) {
    this.wiring = wiring;
    this.cluster = wiring.cluster();
    this.clock = wiring.clock();
    this.found = found;
    offsets = new Question<>(clock);
  }

  void find(List<Lane> waiting) {
    withheld.keySet().retainAll(offsets.isFailing() ? List.of() : waiting);
    if (waiting.isEmpty()) {
      offsets.cancel();
      askedFor = List.of();
      return;
    }
    offsets
        .poll(
            () -> {
              askedFor = waiting;
              var partitions = waiting.stream().map(Lane::partition).toList();
              return cluster.stableOffsets(wiring.ids().group(), partitions);
            })
        .ifPresent(
            answer ->
                askedFor.stream()
                    .filter(waiting::contains)
                    .forEach(lane -> receive(lane, answer.get(lane.partition()))));
  }

  private void receive(Lane lane, @Nullable OffsetAndMetadata offset) {
    if (offset == null) {
      withheld.computeIfAbsent(lane, Withheld::new).lookInto();
    } else {
      found.accept(lane, offset);
    }
  }

  /** Why the lane has no offset yet, in words that follow "is waiting for". */
  String waitOf(Lane lane) {
    Withheld offset = withheld.get(lane);
    if (offset == null) {
      return "Kafka to answer";
    }
    return offset.isHanging()
        ? "the group's offset, which a hanging transaction holds; " + REMEDY
        : "the group's offset, which Kafka withholds until the transaction that sent it has ended";
  }

  /** One lane's offset, for as long as the cluster answers each time that it is pending. */
  private final class Withheld {
    private record Evidence(Set<String> open, OffsetAndMetadata lastCommitted) {}

    private final Lane lane;
    private final long since = clock.getAsLong();
    private final Question<Evidence> question = new Question<>(clock);

    /** The transactional ids that have been open at each look; null before the first. */
    private @Nullable Set<String> suspects;

    Withheld(Lane lane) {
      this.lane = lane;
    }

    boolean isHanging() {
      return suspects != null && suspects.isEmpty();
    }

    void lookInto() {
      long waited = clock.getAsLong() - since;
      offsets.waitFor(
          ASK_AGAIN_AFTER.plusNanos(Math.min(waited / 20, ASK_AT_LEAST_EVERY.toNanos())));
      if (waited >= SUSPECT_AFTER_NANOS && !isHanging()) {
        question.poll(this::ask).ifPresent(this::weigh);
      }
    }

    private CompletableFuture<Evidence> ask() {
      return cluster
          .openTransactions()
          .thenCombine(
              cluster.lastOffsets(wiring.ids().group(), List.of(lane.partition())),
              (open, last) ->
                  new Evidence(
                      open, last.getOrDefault(lane.partition(), new OffsetAndMetadata(0))));
    }

    private void weigh(Evidence evidence) {
      var stillOpen = new HashSet<>(suspects == null ? evidence.open() : suspects);
      stillOpen.retainAll(evidence.open());
      stillOpen.removeIf(id -> !id.startsWith(wiring.ids().topics().transactionalIdPrefix()));
      suspects = stillOpen;
      if (!isHanging()) {
        return;
      }
      boolean exact = lane.home().isPresent();
      LOG.warn(
          "the broker has lost a transaction's marker, and withholds the group's offset for {}. {}: {}",
          lane.partition(),
          exact
              ? "Going on from the stored position, but each takeover is slower until an operator acts"
              : "Its jobs wait until an operator acts, and that transaction's may then be answered twice",
          REMEDY);
      if (exact) {
        found.accept(lane, evidence.lastCommitted());
      }
    }
  }
}
