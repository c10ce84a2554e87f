package dev.puzzleq.api.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.State;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One job's draft of its key's JSON. Whoever runs the job stores the draft if the job succeeds. */
public final class JobState implements State {
  public static final int FLAT_BYTES = 80;

  static final Set<String> EVENT_FIELDS = Set.of("op", "previous", "version");

  private static final byte DELETE_CHARACTER = 0x7f;
  private static final int ESCAPE_BYTES = 6;

  private final byte[] key;
  private final byte @Nullable [] before;
  private byte @Nullable [] json;
  private byte @Nullable [] published;

  /** The type that has last read the draft. */
  private @Nullable Class<?> readAs;

  private @Nullable Object flatRecord;

  /** The last argument is the {@link #flatRecord} of the job that stored this JSON, or null. */
  public JobState(byte[] key, byte @Nullable [] stored, @Nullable Object flatRecord) {
    this.flatRecord = flatRecord;
    this.key = key;
    before = stored;
    json = stored;
  }

  @Override
  public String key() {
    return new String(key, UTF_8);
  }

  @Override
  public <T> Optional<T> get(Class<T> type) {
    if (flatRecord != null && flatRecord.getClass() == type) {
      readAs = type;
      return Optional.of(type.cast(flatRecord));
    }
    Codec codec = Codec.forState(type);
    try {
      Optional<T> record =
          json == null ? Optional.empty() : Optional.of(type.cast(codec.read(json)));
      readAs = type;
      return record;
    } catch (Rejection misfit) {
      throw new PuzzleFault(
          "%s cannot read this key's state, which is left as it was: %s. Run a class that can read it: an added field must be Optional, and a dropped one named in @JsonIgnoreProperties"
              .formatted(codec, misfit.getMessage()));
    }
  }

  @Override
  public void put(Object record) {
    Class<?> type = readAs;
    if (type == null || !type.isInstance(record)) {
      type = record.getClass();
      var unused = get(type); // so that no field is written over unread
    }
    Codec codec = Codec.forState(type);
    byte[] written = codec.write(record);
    if (!Arrays.equals(written, json)) {
      checkSize(written);
      try {
        var unused = codec.isFlat() ? record : codec.read(written);
      } catch (Rejection misfit) {
        throw new PuzzleFault(
            "the %s that was put could not be read back, so nothing was changed: %s. A field that may be null must be Optional or @Nullable"
                .formatted(codec, misfit.getMessage()));
      }
      json = written;
    }
    flatRecord = codec.isFlat() ? record : null;
  }

  /** Saves writing a result that is the very record that was put. Null for any other. */
  byte @Nullable [] jsonOf(@Nullable Object result) {
    return flatRecord == result && result != null ? json : null;
  }

  /**
   * Escaping at most triples a character's bytes, so a restore of any state fits one request. DEL
   * alone grows more, and so it counts as its escape.
   */
  public static void checkSize(byte[] state) {
    int size = state.length;
    if (size > MAX_BYTES / ESCAPE_BYTES) {
      for (byte each : state) {
        size += each == DELETE_CHARACTER ? ESCAPE_BYTES - 1 : 0;
      }
    }
    if (size > MAX_BYTES) {
      throw Rejection.limitExceeded(
          "this key's state would take %d bytes as JSON and the limit is %d, so nothing was changed; keep less, or spread it over more keys"
              .formatted(size, MAX_BYTES));
    }
  }

  @Override
  public void delete() {
    json = null;
    flatRecord = null;
  }

  @Override
  public void publish(Object event) {
    if (published != null) {
      throw new PuzzleFault(
          "a job has one event, and %s is its second; publish one record that holds both"
              .formatted(event.getClass().getName()));
    }
    Codec codec = Codec.forState(event.getClass());
    for (String field : EVENT_FIELDS) {
      if (codec.fields().contains(field)) {
        throw new PuzzleFault(
            "%s has a field named %s, and puzzleq uses that name in events; rename the field"
                .formatted(codec, field));
      }
    }
    published = codec.write(event);
  }

  public boolean isChanged() {
    return !Arrays.equals(before, json);
  }

  /**
   * The record that was last put, if it is flat. Such a record cannot change, so the next job can
   * use it without reading the JSON. It takes up to {@link #FLAT_BYTES} of heap.
   */
  public @Nullable Object flatRecord() {
    return flatRecord;
  }

  /** Null if the key now has no state. */
  public byte @Nullable [] json() {
    return json;
  }

  /** The object whose fields go into the event of this change. */
  public byte[] event(byte[] result) {
    return published == null ? result : published;
  }
}
