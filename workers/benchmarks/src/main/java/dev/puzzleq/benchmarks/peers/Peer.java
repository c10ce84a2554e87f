package dev.puzzleq.benchmarks.peers;

import dev.puzzleq.contracts.Topics;
import java.util.HashMap;
import java.util.Map;

/** Where a peer reads and writes, and the client settings of one that is tuned for throughput. */
record Peer(String address, Topics topics, String puzzle, Codec codec) {
  static final Map<String, Object> LARGE_POLLS = Map.of("max.poll.records", 20_000);
  static final Map<String, Object> LARGE_BATCHES =
      Map.of(
          "compression.type",
          "lz4",
          "batch.size",
          256 * 1024,
          "linger.ms",
          50,
          "retry.backoff.ms",
          5);

  String requests() {
    return topics.requests(puzzle);
  }

  String responses() {
    return topics.responses(puzzle);
  }

  String group() {
    return topics.group(puzzle);
  }

  Map<String, Object> consumer() {
    var config = new HashMap<>(LARGE_POLLS);
    config.putAll(
        Map.of(
            "bootstrap.servers",
            address,
            "group.id",
            group(),
            "isolation.level",
            "read_committed",
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest"));
    return config;
  }

  Map<String, Object> producer() {
    var config = new HashMap<>(LARGE_BATCHES);
    config.put("bootstrap.servers", address);
    return config;
  }
}
