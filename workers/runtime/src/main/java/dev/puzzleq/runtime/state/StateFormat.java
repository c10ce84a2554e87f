package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.job.Outcome;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The records of a state topic, as docs/state-format.md lays them out. */
public final class StateFormat {
  /** Of all records that are written but the layout, which has not changed since 1. */
  static final byte VERSION = 4;

  private static final byte FIRST_VERSION = 1;

  /** An {@code R} record with one receipt, whose result fills the rest of the value. */
  private static final byte SINGLE_RECEIPT_VERSION = 2;

  /** More than a record takes besides a name and an entry or result: framing, index and hashes. */
  static final int RECORD_OVERHEAD = 256;

  private static final byte LAYOUT = 'L';
  private static final byte POSITION = 'P';
  private static final byte ENTRY = 'E';
  private static final byte RECEIPT = 'R';

  /** On a home's position. A header, since version 4 has no room for it in the value. */
  private static final String CLOCK = "puzzleq_clock";

  /** On each position since release 0.2: the id of the topic that it was written to. */
  static final String TOPIC_ID = "puzzleq_state-topic-id";

  public sealed interface Stored {}

  /** A claim that keys are spread over so many partitions. The first in the log holds. */
  public record Layout(int homes) implements Stored {}

  /**
   * The next job to run from a request partition.
   *
   * @param topicId tells a request topic that was made anew from the old one
   * @param summary null unless the partition is a home and the record has version 4
   */
  public record Position(
      int partition,
      Uuid topicId,
      long offset,
      @Nullable Summary summary,
      HomeClock.@Nullable Saved clock)
      implements Stored {}

  /**
   * What a home commits with its position, besides entries and receipts.
   *
   * @param checksum the sum of {@link #checksum} over its live entries
   * @param droppedToMillis the time of the newest receipt that it has dropped
   * @param refusedAtMillis when a full quota last refused a job, or 0
   * @param versionFloor new keys start above this version
   */
  public record Summary(
      long checksum, long droppedToMillis, long refusedAtMillis, long versionFloor) {
    static final Summary NONE = new Summary(0, Long.MIN_VALUE, 0, 0);
  }

  /**
   * One of a key's entries; a null value deletes it.
   *
   * @param version the key's when the entry was written; 1 for an entry from before keys had any
   */
  public record Entry(Bytes name, int index, long version, @Nullable Bytes value)
      implements Stored {}

  /** The receipts that are kept under a number, as version 4 has them; null frees the number. */
  public record Bundle(int number, @Nullable Bytes bytes) implements Stored {}

  private StateFormat() {}

  static boolean fits(int contentBytes, int maxRecordBytes) {
    return contentBytes + RECORD_OVERHEAD <= maxRecordBytes;
  }

  /** A record that its topic turns down would fail each batch that holds it, so its job fails. */
  static void checkFits(int contentBytes, int maxRecordBytes, String topic) {
    if (!fits(contentBytes, maxRecordBytes)) {
      throw new Rejection(
          ErrorCode.LIMIT_EXCEEDED,
          "this job could write %d bytes in one record, too many for the %s topic, so nothing was changed; ask for less in one job"
              .formatted(contentBytes, topic));
    }
  }

  /** Unique, so that compaction can never put a later claim in place of the first. */
  static byte[] layoutKey() {
    var claim = new byte[16];
    new SecureRandom().nextBytes(claim);
    return ByteBuffer.allocate(17).put(LAYOUT).put(claim).array();
  }

  static byte[] layoutValue(int homes) {
    return ByteBuffer.allocate(5).put(FIRST_VERSION).putInt(homes).array();
  }

  static ProducerRecord<byte[], byte[]> record(Position position, TopicPartition to, Uuid topicId) {
    Summary summary = position.summary();
    ByteBuffer value =
        ByteBuffer.allocate(summary == null ? 25 : 57)
            .put(VERSION)
            .putLong(position.topicId().getMostSignificantBits())
            .putLong(position.topicId().getLeastSignificantBits())
            .putLong(position.offset());
    if (summary != null) {
      value
          .putLong(summary.checksum())
          .putLong(summary.droppedToMillis())
          .putLong(summary.refusedAtMillis())
          .putLong(summary.versionFloor());
    }
    byte[] key = ByteBuffer.allocate(5).put(POSITION).putInt(position.partition()).array();
    var record = new ProducerRecord<>(to.topic(), to.partition(), key, value.array());
    record.headers().add(TOPIC_ID, topicId.toString().getBytes(UTF_8));
    HomeClock.Saved clock = position.clock();
    if (clock != null) {
      ByteBuffer time = ByteBuffer.allocate(24).putLong(clock.time());
      record.headers().add(CLOCK, time.putLong(clock.correction()).putLong(clock.lead()).array());
    }
    return record;
  }

  /** What an entry adds to its home's checksum: the CRC-32C of its key and bytes, or 0 for none. */
  public static long checksum(byte[] name, int index, byte @Nullable [] entry) {
    if (entry == null) {
      return 0;
    }
    var crc = new CRC32C();
    crc.update(entryKey(name, index));
    crc.update(entry);
    return crc.getValue();
  }

  static byte[] entryKey(byte[] name, int index) {
    return ByteBuffer.allocate(name.length + 5)
        .put(ENTRY)
        .putShort((short) name.length)
        .put(name)
        .putChar((char) index)
        .array();
  }

  static byte @Nullable [] entryValue(long version, byte @Nullable [] entry) {
    return entry == null
        ? null
        : ByteBuffer.allocate(9 + entry.length).put(VERSION).putLong(version).put(entry).array();
  }

  static byte[] bundleKey(int number) {
    return ByteBuffer.allocate(5).put(RECEIPT).putInt(number).array();
  }

  /** Refuses whatever is not exactly this format: a guess could lose state for good. */
  public static Stored read(ConsumerRecord<byte[], byte[]> record) {
    byte[] bytes = record.value();
    int version = bytes == null || bytes.length == 0 ? FIRST_VERSION : Byte.toUnsignedInt(bytes[0]);
    if (version < FIRST_VERSION || version > VERSION) {
      throw refusal(
          record,
          "has state format version %d, and this release reads versions 1 to %d; run the release that wrote it"
              .formatted(version, VERSION));
    }
    try {
      ByteBuffer key = ByteBuffer.wrap(requireNonNullElse(record.key(), new byte[0]));
      ByteBuffer value = ByteBuffer.wrap(requireNonNullElse(bytes, new byte[1])).position(1);
      Stored stored =
          switch (key.get()) {
            case LAYOUT -> {
              require(version == FIRST_VERSION);
              take(key, 16);
              yield new Layout(value.getInt());
            }
            case POSITION -> position(key.getInt(), version, value, record.headers());
            case ENTRY -> {
              require(version == FIRST_VERSION || version == VERSION);
              yield new Entry(
                  take(key, key.getChar()),
                  key.getChar(),
                  version == VERSION ? value.getLong() : 1,
                  bytes == null ? null : take(value, value.remaining()));
            }
            case RECEIPT -> {
              int number = key.getInt();
              require(number >= 0 && number < BundleIndex.MOST_BUNDLES);
              yield new Bundle(number, bytes == null ? null : Bytes.wrap(bundle(version, value)));
            }
            default -> throw new IllegalArgumentException("unknown type");
          };
      require(!key.hasRemaining() && !value.hasRemaining());
      return stored;
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      throw refusal(record, "is not in state format; only workers may write to this topic");
    }
  }

  private static Position position(int partition, int version, ByteBuffer value, Headers headers) {
    Header header = headers.lastHeader(CLOCK);
    ByteBuffer clock = header == null ? null : ByteBuffer.wrap(header.value());
    require(version == FIRST_VERSION || version == VERSION);
    return new Position(
        partition,
        new Uuid(value.getLong(), value.getLong()),
        value.getLong(),
        version == VERSION && value.hasRemaining()
            ? new Summary(value.getLong(), value.getLong(), value.getLong(), value.getLong())
            : null,
        clock == null
            ? null
            : new HomeClock.Saved(clock.getLong(), clock.getLong(), clock.getLong()));
  }

  /** Versions 2 and 3 do not say which receipts are lasting, so all are taken to be. */
  private static byte[] bundle(int version, ByteBuffer value) {
    require(version != FIRST_VERSION);
    if (version == VERSION) {
      byte[] bundle = take(value.rewind(), value.limit()).get();
      require(Bundles.ids(bundle).length > 0);
      return bundle;
    }
    var receipts = new ArrayList<Receipt>();
    do {
      long id = value.getLong();
      long salt = value.getLong();
      int check = (int) ((salt ^ value.getLong()) >>> 32);
      long timeMillis = value.getLong();
      int length = version == SINGLE_RECEIPT_VERSION ? value.remaining() : value.getInt();
      receipts.add(
          new Receipt(
              id, check, timeMillis, new Outcome(take(value, length).get(), false, 0, false)));
    } while (value.hasRemaining());
    return Bundles.of(receipts, true);
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("not in state format");
    }
  }

  private static Bytes take(ByteBuffer from, int length) {
    if (length < 0 || length > from.remaining()) {
      throw new BufferUnderflowException();
    }
    var bytes = new byte[length];
    from.get(bytes);
    return Bytes.wrap(bytes);
  }

  public static CannotRun refusal(ConsumerRecord<?, ?> record, String why) {
    return new CannotRun(
        "the record at offset "
            + record.offset()
            + " of "
            + record.topic()
            + "-"
            + record.partition()
            + " "
            + why);
  }
}
