package dev.puzzleq.benchmarks;

import dev.puzzleq.broker.EmbeddedBroker;

/** The embedded broker, alone in its JVM. */
public final class BrokerMain {
  private BrokerMain() {}

  public static void main(String[] args) throws InterruptedException {
    EmbeddedBroker broker = EmbeddedBroker.start();
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    System.out.println("ready for jobs at " + broker.bootstrapServers());
    Thread.currentThread().join();
  }
}
