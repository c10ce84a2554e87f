package dev.puzzleq.contracts;

import org.jspecify.annotations.Nullable;

/**
 * The {@code error} of a reply.
 *
 * @param code the name of an {@link ErrorCode}, or of one that a later worker added
 * @param field the path of the field at fault, such as {@code guards[2].row}
 * @param line where in a text the fault is, from 1; 0 if it is not in a text
 * @param source where the producer put the job; null if it never reached Kafka
 * @param version the grid's present version if the code is {@code VERSION_CONFLICT}, or else 0
 */
public record JobError(
    String code,
    @Nullable String field,
    String message,
    int line,
    int column,
    @Nullable Source source,
    long version)
    implements Message {

  /** An error that is no version conflict. */
  public JobError(
      String code,
      @Nullable String field,
      String message,
      int line,
      int column,
      @Nullable Source source) {
    this(code, field, message, line, column, source, 0);
  }

  public record Source(String topic, int partition, long offset) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("topic", topic).put("partition", partition).put("offset", offset);
    }

    static Source read(Value json) {
      return new Source(
          json.get("topic").asString(), json.get("partition").asInt(), json.get("offset").asLong());
    }
  }

  @Override
  public void write(JsonOut out) {
    out.put("code", code);
    if (field != null) {
      out.put("field", field);
    }
    out.put("message", message);
    if (line > 0) {
      out.put("line", line).put("column", column);
    }
    if (version > 0) {
      out.put("version", version);
    }
    if (source != null) {
      out.put("source", source);
    }
  }

  public static JobError read(Value json) {
    boolean inText = json.has("line");
    return new JobError(
        json.get("code").asString(),
        json.has("field") ? json.get("field").asString() : null,
        json.get("message").asString(),
        inText ? json.get("line").asInt() : 0,
        inText ? json.get("column").asInt() : 0,
        json.has("source") ? Source.read(json.get("source")) : null,
        json.has("version") ? json.get("version").asLong() : 0);
  }
}
