package dev.puzzleq.benchmarks;

import dev.puzzleq.benchmarks.peers.PeerMain;
import dev.puzzleq.contracts.Topics;

/** Something that answers a puzzle's request topic, exactly once, on one thread. */
enum Engine {
  PUZZLEQ("puzzleq"),
  PUZZLEQ_LZ4("puzzleq, lz4"),
  PUZZLEQ_WITH_TALLY("puzzleq"),
  PUZZLEQ_SHORT_WINDOW("puzzleq, 1 s idempotency window"),
  BASELINE("baseline"),
  STREAMS_DEFAULT("Streams, default"),
  STREAMS_TUNED("Streams, tuned"),
  STREAMS_ROCKSDB("Streams, tuned, RocksDB"),
  STREAMS_TUNED_SAME_CODEC("Streams, tuned, same codec"),
  STREAMS_WITH_EVENTS("Streams, tuned, with versions and events"),
  STREAMS_QUICK("Streams, tuned for latency"),
  SPRING("Spring, tuned"),
  SPRING_SAME_CODEC("Spring, tuned, same codec"),
  COPY("byte copy");

  final String label;

  Engine(String label) {
    this.label = label;
  }

  Child start(Bench bench, Topics topics, String puzzle) {
    String prefix = "--topic-prefix=" + topics.prefix();
    return switch (this) {
      case PUZZLEQ -> bench.worker(prefix);
      case PUZZLEQ_LZ4 -> bench.worker(prefix, Bench.LZ4);
      case PUZZLEQ_SHORT_WINDOW -> bench.worker(prefix, "--idempotency-window=1s");
      case PUZZLEQ_WITH_TALLY -> bench.workerWithOwnPuzzles(prefix);
      case BASELINE -> bench.workerOf(Bench.BASELINE_JAR, prefix);
      default ->
          Child.java(Bench.HEAP, PeerMain.class, name(), bench.address, topics.prefix(), puzzle);
    };
  }
}
