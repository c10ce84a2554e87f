package dev.puzzleq.client;

import java.util.function.Consumer;

/** What {@link Calls} needs of Kafka. */
interface Transport {
  /**
   * Blocks until a job for this puzzle can be sent and its reply read.
   *
   * @return the partition on which the reply is awaited
   */
  int prepare(String puzzle);

  /** Hands the job to the producer, which blocks while its buffer is full. */
  void send(Job job, int replyPartition, byte[] correlationId, Consumer<Exception> onFailure);

  /** The best explanation of why a job for this puzzle has had no reply in time. */
  RuntimeException explainTimeout(String puzzle, boolean sent);
}
