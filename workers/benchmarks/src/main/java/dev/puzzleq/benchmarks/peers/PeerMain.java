package dev.puzzleq.benchmarks.peers;

/** Runs one peer until SIGTERM. The arguments are the engine, the broker and the puzzle. */
public final class PeerMain {
  private PeerMain() {}

  public static void main(String[] args) throws InterruptedException {
    var peer = new Peer(args[1], args[2]);
    Runnable stop =
        switch (args[0]) {
          case "SPRING" -> SpringPeer.start(peer);
          case "COPY" -> ByteCopy.start(peer);
          default ->
              StreamsPeer.start(peer, StreamsPeer.Tuning.valueOf(args[0].replace("STREAMS_", "")));
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    Thread.currentThread().join();
  }
}
