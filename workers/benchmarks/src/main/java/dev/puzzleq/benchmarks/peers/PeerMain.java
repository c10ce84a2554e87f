package dev.puzzleq.benchmarks.peers;

import dev.puzzleq.contracts.Topics;

/** Runs one peer until SIGTERM. The arguments are the engine, broker, topic prefix and puzzle. */
public final class PeerMain {
  private PeerMain() {}

  public static void main(String[] args) throws InterruptedException {
    String engine = args[0].replace("_SAME_CODEC", "");
    Codec codec = engine.equals(args[0]) ? new Databind() : new PuzzleqCodec();
    var peer = new Peer(args[1], new Topics(args[2]), args[3], codec);
    Runnable stop =
        switch (engine) {
          case "SPRING" -> SpringPeer.start(peer);
          case "COPY" -> ByteCopy.start(peer);
          default ->
              StreamsPeer.start(peer, StreamsPeer.Tuning.valueOf(engine.replace("STREAMS_", "")));
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    Thread.currentThread().join();
  }
}
