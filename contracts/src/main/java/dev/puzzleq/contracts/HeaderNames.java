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

  public static final String DEAD_TOPIC = "kafka_dlt-original-topic";
  public static final String DEAD_PARTITION = "kafka_dlt-original-partition";
  public static final String DEAD_OFFSET = "kafka_dlt-original-offset";
  public static final String DEAD_MESSAGE = "kafka_dlt-exception-message";

  /** On a dead letter that was cut to fit: the value's size before, as a big-endian int32. */
  public static final String DEAD_CUT_FROM = "puzzleq_dlt-cut-from";

  private HeaderNames() {}
}
