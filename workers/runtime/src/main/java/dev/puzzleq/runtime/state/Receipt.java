package dev.puzzleq.runtime.state;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * What is kept of a change that had an idempotency key, so that a retry gets the same reply.
 *
 * @param valueHash tells a retry from another request that reuses the key
 * @param timeMillis when the job reached Kafka
 * @param result the {@code result} object of the reply, as JSON
 */
@SuppressWarnings("ArrayRecordComponent") // a receipt need only equal itself, and bytes count
public record Receipt(Id id, long valueHash, long timeMillis, byte[] result) {
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(Receipt::newDigest);

  /** The first half of a SHA-256 of the record key and the idempotency key. */
  public record Id(long high, long low) {
    public static Id of(byte[] key, byte[] idempotencyKey) {
      ByteBuffer both = ByteBuffer.allocate(2 + key.length + idempotencyKey.length);
      ByteBuffer hash =
          sha256(both.putChar((char) key.length).put(key).put(idempotencyKey).array());
      return new Id(hash.getLong(), hash.getLong());
    }
  }

  public static long hash(byte[] value) {
    return sha256(value).getLong();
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
