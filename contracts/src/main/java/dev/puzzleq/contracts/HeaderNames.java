package dev.puzzleq.contracts;

/** The record headers that mean something to a worker. */
public final class HeaderNames {
  public static final String CORRELATION_ID = "kafka_correlationId";
  public static final String REPLY_TOPIC = "kafka_replyTopic";
  public static final String REPLY_PARTITION = "kafka_replyPartition";
  public static final String SMALLRYE_CORRELATION_ID = "REPLY_CORRELATION_ID";
  public static final String SMALLRYE_REPLY_TOPIC = "REPLY_TOPIC";
  public static final String SMALLRYE_REPLY_PARTITION = "REPLY_PARTITION";
  public static final String TRACE_PARENT = "traceparent";
  public static final String TRACE_STATE = "tracestate";
  public static final String BAGGAGE = "baggage";

  public static final String FASTSTREAM_CORRELATION_ID = "correlation_id";
  public static final String FASTSTREAM_REPLY_TOPIC = "reply_to";

  /** On a reply for NestJS, which takes a call for unfinished until it sees this header. */
  public static final String NEST_IS_DISPOSED = "kafka_nest-is-disposed";

  /** 1 to 255 bytes that name one piece of work, so that sending it again does not repeat it. */
  public static final String IDEMPOTENCY_KEY = "puzzleq_idempotency-key";

  /** When the job is no longer worth running: milliseconds since 1970, or an RFC 3339 time. */
  public static final String DEADLINE = "puzzleq_deadline";

  /** With any value: the job may read, and gets {@code FORBIDDEN} if it would change anything. */
  public static final String READ_ONLY = "puzzleq_read-only";

  /** {@code true} on a reply that repeats the reply to an earlier job with its idempotency key. */
  public static final String REPLAYED = "puzzleq_replayed";

  public static final String DEAD_TOPIC = "kafka_dlt-original-topic";
  public static final String DEAD_PARTITION = "kafka_dlt-original-partition";
  public static final String DEAD_OFFSET = "kafka_dlt-original-offset";
  public static final String DEAD_MESSAGE = "kafka_dlt-exception-message";

  /** On a dead letter that was cut to fit: the value's size before, as a big-endian int32. */
  public static final String DEAD_CUT_FROM = "puzzleq_dlt-cut-from";

  private HeaderNames() {}
}
