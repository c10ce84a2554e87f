package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.runtime.cluster.Question;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the group's offset for a lane that is new. Kafka withholds an offset for as long as a
 * transaction may still commit a newer one, so the answer also says that the last owner's work is
 * settled.
 *
 * <p>A broker that loses a transaction's marker (KAFKA-20734) withholds the offset for good. That
 * shows once every transaction that could be the cause has ended. A lane with a stored position can
 * then go on without the offset; any other has to wait for an operator.
 */
final class GroupOffset {
  private static final Logger LOG = LoggerFactory.getLogger(GroupOffset.class);

  private static final Duration ASK_AGAIN_AFTER = Duration.ofMillis(20);
  private static final Duration ASK_AT_LEAST_EVERY = Duration.ofSeconds(2);

  /** A worker's transaction times out by then, unless client properties say otherwise. */
  private static final long SUSPECT_AFTER_NANOS = Duration.ofSeconds(10).toNanos();

  private static final String REMEDY =
      "find the transaction with `kafka-transactions.sh find-hanging --topic __consumer_offsets --broker-id ID --max-transaction-timeout 0`,"
          + " and end it with `kafka-transactions.sh abort --topic __consumer_offsets --partition N --start-offset OFFSET`";

  private record Evidence(Set<String> open, Map<TopicPartition, OffsetAndMetadata> lastCommitted) {}

  private final Wiring wiring;
  private final Lane lane;
  private final List<TopicPartition> partition;
  private final Question<Map<TopicPartition, OffsetAndMetadata>> offset;
  private final Question<Evidence> evidence;

  /** Since when the cluster has answered each time that the offset is pending. */
  private @Nullable Long withheldSince;

  /** The transactional ids that have been open at each look; null before the first. */
  private @Nullable Set<String> suspects;

  GroupOffset(Wiring wiring, Lane lane) {
    this.wiring = wiring;
    this.lane = lane;
    partition = List.of(lane.partition());
    offset = new Question<>(wiring.clock());
    evidence = new Question<>(wiring.clock());
  }

  Optional<OffsetAndMetadata> poll() {
    if (offset.isFailing()) {
      withheldSince = null;
      suspects = null;
    }
    return offset
        .poll(() -> wiring.cluster().groupOffsets(wiring.ids().group(), partition, true))
        .flatMap(answer -> answer.values().stream().findAny().or(this::lookIntoIt));
  }

  private Optional<OffsetAndMetadata> lookIntoIt() {
    long now = wiring.clock().getAsLong();
    withheldSince = requireNonNullElse(withheldSince, now);
    long waited = now - withheldSince;
    offset.waitFor(ASK_AGAIN_AFTER.plusNanos(Math.min(waited / 20, ASK_AT_LEAST_EVERY.toNanos())));
    return waited < SUSPECT_AFTER_NANOS || isHanging()
        ? Optional.empty()
        : evidence.poll(this::askForEvidence).flatMap(this::weigh);
  }

  private CompletableFuture<Evidence> askForEvidence() {
    var last = wiring.cluster().groupOffsets(wiring.ids().group(), partition, false);
    return wiring.cluster().openTransactions().thenCombine(last, Evidence::new);
  }

  private Optional<OffsetAndMetadata> weigh(Evidence found) {
    suspects = new HashSet<>(requireNonNullElse(suspects, found.open()));
    suspects.retainAll(found.open());
    suspects.removeIf(id -> !id.startsWith(wiring.ids().topics().transactionalIdPrefix()));
    if (!isHanging()) {
      return Optional.empty();
    }
    LOG.warn(
        "the broker has lost a transaction's marker, and withholds the group's offset for {}. {}: {}",
        lane.partition(),
        lane.home().isPresent()
            ? "Going on from the stored position, but each takeover is slower until an operator acts"
            : "Its jobs wait until an operator acts, and that transaction's may then be answered twice",
        REMEDY);
    var none = new OffsetAndMetadata(0);
    return lane.home().map(home -> found.lastCommitted().getOrDefault(lane.partition(), none));
  }

  private boolean isHanging() {
    return suspects != null && suspects.isEmpty();
  }

  /** Why there is no offset yet, in words that follow "is waiting for". */
  String awaited() {
    if (withheldSince == null) {
      return "Kafka to answer";
    }
    return isHanging()
        ? "the group's offset, which a hanging transaction holds; " + REMEDY
        : "the group's offset, which Kafka withholds until the transaction that sent it has ended";
  }
}
