package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.wire.JsonIn;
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
   * The first 12 bytes of a SHA-256 of a job's two keys. The last four go into the check, so two
   * jobs whose ids collide are still not taken for each other.
   */
  record Name(long id, int salt) {
    static Name of(byte[] key, byte[] idempotencyKey) {
      ByteBuffer both = ByteBuffer.allocate(2 + key.length + idempotencyKey.length);
      ByteBuffer hash =
          sha256(both.putChar((char) key.length).put(key).put(idempotencyKey).array());
      return new Name(hash.getLong(), hash.getInt());
    }

    int check(JsonIn request) {
      return salt ^ (int) request.fingerprint();
    }

    /** State versions 2 and 3 have a check of the request's bytes as they were sent. */
    int checkOfBytes(byte[] request) {
      return salt ^ sha256(request).getInt();
    }
  }

  private static ByteBuffer sha256(byte[] bytes) {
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
