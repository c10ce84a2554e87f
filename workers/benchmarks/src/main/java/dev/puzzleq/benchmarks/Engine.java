package dev.puzzleq.benchmarks;

import dev.puzzleq.benchmarks.peers.PeerMain;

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

  /** Every engine uses the group that puzzleq's would. */
  Child start(Bench bench, String puzzle) {
    return this == PUZZLEQ
        ? bench.worker()
        : Child.java(Bench.HEAP, PeerMain.class, name(), bench.address, puzzle);
  }
}
