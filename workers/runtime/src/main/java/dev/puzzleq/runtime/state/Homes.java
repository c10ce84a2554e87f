package dev.puzzleq.runtime.state;

import dev.puzzleq.runtime.job.Handler;
import java.util.Optional;
import org.apache.kafka.common.utils.Utils;

/**
 * Where keys live. A key's home is the partition that runs its jobs and holds its state: its
 * murmur2 hash, as Java producers use, modulo a count that is recorded once. Partitions that are
 * added later are never a home, so adding them moves no state.
 */
public record Homes(int count) {
  public int of(byte[] key) {
    return Utils.toPositive(Utils.murmur2(key)) % count;
  }

  /** The state partition that records how far a request partition has been run. */
  public int statePartitionOf(int requestPartition) {
    return requestPartition % count;
  }

  /** What an operator should know and do if state is spread over fewer partitions than it could. */
  public Optional<String> advice(Handler.Stateful handler, int requestPartitions) {
    if (count > 1 && count >= requestPartitions) {
      return Optional.empty();
    }
    String limit =
        count == 1
            ? " has one home partition, so one thread runs all its commands"
            : " has " + count + " home partitions, so its other request partitions only forward";
    return Optional.of(
        handler.puzzle()
            + limit
            + ". Adding partitions adds no homes"
            + handler
                .exportCommand()
                .map(
                    ": stop writes, run `%s`, make the request, state and events topics anew with more partitions, and `puzzleq submit` the export"
                        ::formatted)
                .orElse(""));
  }
}
