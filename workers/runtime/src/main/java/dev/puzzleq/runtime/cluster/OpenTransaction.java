package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.internal.Printable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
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

  /** The transaction whose first record is at that offset, if it is still open. */
  public static Optional<OpenTransaction> at(Admin admin, TopicPartition partition, long offset) {
    return Failures.await(admin.describeProducers(List.of(partition)).partitionResult(partition))
        .activeProducers()
        .stream()
        .filter(each -> each.currentTransactionStartOffset().equals(OptionalLong.of(offset)))
        .findAny()
        .map(
            producer ->
                new OpenTransaction(
                    partition, offset, producer.producerId(), idOf(admin, producer.producerId())));
  }

  private static Optional<String> idOf(Admin admin, long producerId) {
    var ofProducer = new ListTransactionsOptions().filterProducerIds(List.of(producerId));
    return Failures.await(admin.listTransactions(ofProducer).all()).stream()
        .map(TransactionListing::transactionalId)
        .findAny();
  }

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
