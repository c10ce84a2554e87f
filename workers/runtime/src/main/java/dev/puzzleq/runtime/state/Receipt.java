package dev.puzzleq.runtime.state;

import dev.puzzleq.runtime.job.Outcome;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * What is kept of a change that had an idempotency key, so that a retry gets the same reply.
 *
 * @param id stands for the record key and the idempotency key
 * @param check stands for the request, and tells a retry from another request with the same keys
 * @param timeMillis when the job reached Kafka
 */
record Receipt(long id, int check, long timeMillis, Outcome outcome) {
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(Receipt::newDigest);

  /**
   * Of a job's two keys. The first 8 bytes are the id. The next four go into the check, so two jobs
   * whose ids collide are still not taken for each other.
   */
  static ByteBuffer hash(byte[] key, byte[] idempotencyKey) {
    ByteBuffer both = ByteBuffer.allocate(2 + key.length + idempotencyKey.length);
    return sha256(both.putChar((char) key.length).put(key).put(idempotencyKey).array());
  }

  static ByteBuffer sha256(byte[] bytes) {
    return ByteBuffer.wrap(SHA_256.get().digest(bytes));
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
