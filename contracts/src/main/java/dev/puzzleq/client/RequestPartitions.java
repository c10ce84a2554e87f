package dev.puzzleq.client;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Picks the partition of each job that a client sends to one request topic. */
final class RequestPartitions {
  /** The fewest partitions that the topic has had. It falls only if the topic is made anew. */
  private int forKeys = Integer.MAX_VALUE;

  /** Random at first, so that clients which each send one job spread too. */
  private long turn = ThreadLocalRandom.current().nextInt();

  /**
   * A key is hashed as the producer would, but never over partitions that were added since the
   * first job with a key: its later jobs could then overtake those that still wait on its old
   * partition.
   *
   * <p>Jobs with no key take turns. The producer would keep them on one partition, and so on one
   * core, until a batch's worth had gone there. Null leaves it the choice, if none has a leader.
   */
  synchronized @Nullable Integer of(byte @Nullable [] key, List<PartitionInfo> present) {
    if (key != null) {
      forKeys = Math.min(forKeys, present.size());
      return Utils.toPositive(Utils.murmur2(key)) % forKeys;
    }
    int[] led =
        present.stream()
            .filter(partition -> partition.leader() != null)
            .mapToInt(PartitionInfo::partition)
            .sorted()
            .toArray();
    return led.length == 0 ? null : led[Math.floorMod(turn++, led.length)];
  }
}
