package dev.puzzleq.client;

import java.util.function.Consumer;

/**
 * What {@link Calls} needs of Kafka. A method that blocks throws Kafka's {@code TimeoutException}
 * after a while, and can then be called again.
 */
interface Transport {
  /**
   * Blocks until a job for this puzzle can be sent and its reply read.
   *
   * @return the partition on which the reply is awaited
   */
  int prepare(String puzzle);

  /**
   * Hands the job to the producer, and blocks while the producer's buffer is full. If this throws,
   * the job was not sent. Otherwise the producer tries until a broker stores the job or refuses it.
   */
  void send(Outgoing job, int replyPartition, byte[] correlationId, Consumer<Exception> onRefusal);

  /** The best explanation of why a job for this puzzle has had no reply in time. */
  RuntimeException explainTimeout(String puzzle, boolean sent);
}
