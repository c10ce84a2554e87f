package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Printable;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * A transaction that is open on a partition. No committed reader gets past its first offset.
 *
 * @param transactionalId empty if the caller lacks the Describe ACL on that id
 */
public record OpenTransaction(
    TopicPartition partition, long offset, long producerId, Optional<String> transactionalId) {
  /** Jobs that have waited this long behind an open transaction count as blocked. */
  public static final Duration BLOCKS_AFTER = Duration.ofSeconds(10);

  /** Names the transaction, and says how to end it. */
  public String advice() {
    return "jobs on "
        + partition
        + " wait behind the open transaction "
        + transactionalId.map(id -> "'" + Printable.of(id) + "' ").orElse("")
        + "of producer "
        + producerId
        + ", from offset "
        + offset
        + "; have its producer commit or abort, or use kafka-transactions.sh";
  }
}
