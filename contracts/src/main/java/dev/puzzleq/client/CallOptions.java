package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Limits;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * What goes with one job besides its request. It is immutable: start from {@link #NONE}, and each
 * {@code with} method returns a copy.
 */
public final class CallOptions {
  public static final CallOptions NONE = new CallOptions(Map.of());

  /** With one of these set by the caller, the client would never see the reply. */
  private static final Set<String> REPLY_ADDRESS =
      Set.of(
          HeaderNames.CORRELATION_ID,
          HeaderNames.REPLY_TOPIC,
          HeaderNames.REPLY_PARTITION,
          HeaderNames.SMALLRYE_REPLY_TOPIC,
          HeaderNames.SMALLRYE_REPLY_PARTITION,
          HeaderNames.FASTSTREAM_REPLY_TOPIC);

  private final Map<String, byte[]> headers;

  private CallOptions(Map<String, byte[]> headers) {
    this.headers = headers;
  }

  /** As {@link #withIdempotencyKey(byte[])}, with the key in UTF-8. */
  public CallOptions withIdempotencyKey(String key) {
    return withIdempotencyKey(key.getBytes(UTF_8));
  }

  /**
   * Names one change to a grid. The same request with the same key gets the first outcome again and
   * is not run, for as long as the workers' idempotency window lasts.
   *
   * @throws IllegalArgumentException unless the key has 1 to 255 bytes
   */
  public CallOptions withIdempotencyKey(byte[] key) {
    if (key.length < 1 || key.length > Limits.IDEMPOTENCY_KEY_BYTES) {
      throw new IllegalArgumentException(
          "an idempotency key must have 1 to "
              + Limits.IDEMPOTENCY_KEY_BYTES
              + " bytes, not "
              + key.length);
    }
    return withHeader(HeaderNames.IDEMPOTENCY_KEY, key);
  }

  /**
   * A worker that reaches the job after this time answers {@code DEADLINE_EXCEEDED} and does not
   * run it. The client's timeout still decides how long the caller waits.
   */
  public CallOptions withDeadline(Instant deadline) {
    return withHeader(HeaderNames.DEADLINE, Long.toString(deadline.toEpochMilli()));
  }

  /** As {@link #withHeader(String, byte[])}, with the value in UTF-8. */
  public CallOptions withHeader(String name, String value) {
    return withHeader(name, value.getBytes(UTF_8));
  }

  /**
   * Sets a record header, such as {@code traceparent}, in place of any earlier one of that name.
   *
   * @throws IllegalArgumentException for a header that says where the reply goes
   */
  public CallOptions withHeader(String name, byte[] value) {
    if (REPLY_ADDRESS.contains(name)) {
      throw new IllegalArgumentException(
          "the header " + name + " addresses the reply, which the client does itself; remove it");
    }
    var more = new LinkedHashMap<>(headers);
    more.put(name, value.clone());
    return new CallOptions(more);
  }

  Map<String, byte[]> headers() {
    return headers;
  }
}
