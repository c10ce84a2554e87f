package dev.puzzleq.benchmarks;

import dev.puzzleq.benchmarks.peers.PeerMain;
import dev.puzzleq.contracts.Topics;

/** Something that answers a puzzle's request topic, exactly once, on one thread. */
enum Engine {
  PUZZLEQ("puzzleq"),
  STREAMS_DEFAULT("Streams, default"),
  STREAMS_TUNED("Streams, tuned"),
  STREAMS_ROCKSDB("Streams, tuned, RocksDB"),
  STREAMS_QUICK("Streams, tuned for latency"),
  SPRING("Spring, tuned"),
  COPY("byte copy");

  final String label;

  Engine(String label) {
    this.label = label;
  }

  Child start(Bench bench, Topics topics, String puzzle) {
    return this == PUZZLEQ
        ? bench.worker("--topic-prefix", topics.prefix())
        : Child.java(Bench.HEAP, PeerMain.class, name(), bench.address, topics.prefix(), puzzle);
  }
}
