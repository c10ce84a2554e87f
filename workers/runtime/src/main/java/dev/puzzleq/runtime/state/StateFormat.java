package dev.puzzleq.runtime.state;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.CannotRun;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The records of a state topic, as docs/state-format.md lays them out. */
public final class StateFormat {
  private static final byte VERSION = 1;

  /** One receipt, whose result fills the rest of the value. It is read, and never written. */
  private static final byte RECEIPT_VERSION = 2;

  /** Only bundles have this version, so that release 0.1 can read a topic that has none. */
  private static final byte BUNDLE_VERSION = 3;

  /** More than a record takes besides a name and an entry or result: framing, index and hashes. */
  private static final int RECORD_OVERHEAD = 256;

  private static final byte LAYOUT = 'L';
  private static final byte POSITION = 'P';
  private static final byte ENTRY = 'E';
  private static final byte RECEIPT = 'R';

  public sealed interface Stored {}

  /** A claim that keys are spread over so many partitions. The first in the log holds. */
  public record Layout(int homes) implements Stored {}

  /** The next job to run from a request partition. The id tells a recreated topic from the old. */
  public record Position(int partition, Uuid topicId, long offset) implements Stored {}

  /** One of a key's entries; a null value deletes it. */
  public record Entry(Bytes name, int index, @Nullable Bytes value) implements Stored {}

  /** The receipts that are kept under a number now; none if the number is free. */
  public record Bundle(int number, List<Receipt> receipts) implements Stored {}

  private StateFormat() {}

  static boolean fits(int contentBytes, int maxRecordBytes) {
    return contentBytes + RECORD_OVERHEAD <= maxRecordBytes;
  }

  /** A record that its topic turns down would fail each batch that holds it, so its job fails. */
  static void checkFits(int contentBytes, int maxRecordBytes) {
    if (!fits(contentBytes, maxRecordBytes)) {
      throw new Rejection(
          ErrorCode.LIMIT_EXCEEDED,
          "this job would store "
              + contentBytes
              + " bytes in one record, too many for the state topic; ask for less in one job");
    }
  }

  /** Unique, so that compaction can never put a later claim in place of the first. */
  static byte[] layoutKey() {
    Uuid claim = Uuid.randomUuid();
    return ByteBuffer.allocate(17)
        .put(LAYOUT)
        .putLong(claim.getMostSignificantBits())
        .putLong(claim.getLeastSignificantBits())
        .array();
  }

  static byte[] layoutValue(int homes) {
    return value(4).putInt(homes).array();
  }

  public static byte[] positionKey(int partition) {
    return ByteBuffer.allocate(5).put(POSITION).putInt(partition).array();
  }

  public static byte[] positionValue(Uuid topicId, long offset) {
    return value(24)
        .putLong(topicId.getMostSignificantBits())
        .putLong(topicId.getLeastSignificantBits())
        .putLong(offset)
        .array();
  }

  static byte[] entryKey(byte[] name, int index) {
    return ByteBuffer.allocate(name.length + 5)
        .put(ENTRY)
        .putShort((short) name.length)
        .put(name)
        .putChar((char) index)
        .array();
  }

  static byte @Nullable [] entryValue(byte @Nullable [] entry) {
    return entry == null ? null : value(entry.length).put(entry).array();
  }

  static byte[] bundleKey(int number) {
    return ByteBuffer.allocate(5).put(RECEIPT).putInt(number).array();
  }

  static int bytesOf(Receipt receipt) {
    return 36 + receipt.result().length;
  }

  static byte @Nullable [] bundleValue(List<Receipt> receipts) {
    if (receipts.isEmpty()) {
      return null;
    }
    int size = receipts.stream().mapToInt(StateFormat::bytesOf).sum();
    ByteBuffer value = ByteBuffer.allocate(size + 1).put(BUNDLE_VERSION);
    for (Receipt receipt : receipts) {
      value
          .putLong(receipt.id().high())
          .putLong(receipt.id().low())
          .putLong(receipt.valueHash())
          .putLong(receipt.timeMillis())
          .putInt(receipt.result().length)
          .put(receipt.result());
    }
    return value.array();
  }

  private static ByteBuffer value(int size) {
    return ByteBuffer.allocate(size + 1).put(VERSION);
  }

  /** Refuses whatever is not exactly this format: a guess could lose state for good. */
  public static Stored read(ConsumerRecord<byte[], byte[]> record) {
    byte[] bytes = record.value();
    if (bytes != null && bytes.length > 0 && (bytes[0] < VERSION || bytes[0] > BUNDLE_VERSION)) {
      throw refusal(
          record,
          "has state format version "
              + Byte.toUnsignedInt(bytes[0])
              + ", and this release reads versions 1 to 3; run the release that wrote it");
    }
    try {
      ByteBuffer key = ByteBuffer.wrap(requireNonNullElse(record.key(), new byte[0]));
      ByteBuffer value =
          ByteBuffer.wrap(requireNonNullElse(bytes, new byte[] {VERSION})).position(1);
      Stored stored =
          switch (key.get()) {
            case LAYOUT -> {
              take(key, 16);
              yield new Layout(value.getInt());
            }
            case POSITION ->
                new Position(
                    key.getInt(), new Uuid(value.getLong(), value.getLong()), value.getLong());
            case ENTRY ->
                new Entry(
                    take(key, key.getChar()),
                    key.getChar(),
                    bytes == null ? null : take(value, value.remaining()));
            case RECEIPT -> new Bundle(number(key), bytes == null ? List.of() : receipts(value));
            default -> throw new IllegalArgumentException("unknown type");
          };
      boolean versionFits = bytes == null || (bytes[0] == VERSION) != (stored instanceof Bundle);
      if (!key.hasRemaining() && !value.hasRemaining() && versionFits) {
        return stored;
      }
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      // Refused below.
    }
    throw refusal(
        record, "is not in state format version 1, 2 or 3; only workers may write to this topic");
  }

  private static int number(ByteBuffer key) {
    int number = key.getInt();
    if (number < 0) {
      throw new IllegalArgumentException("negative number");
    }
    return number;
  }

  private static List<Receipt> receipts(ByteBuffer value) {
    var receipts = new ArrayList<Receipt>();
    do {
      var id = new Receipt.Id(value.getLong(), value.getLong());
      long valueHash = value.getLong();
      long timeMillis = value.getLong();
      int length = value.get(0) == RECEIPT_VERSION ? value.remaining() : value.getInt();
      receipts.add(new Receipt(id, valueHash, timeMillis, take(value, length).get()));
    } while (value.hasRemaining());
    return List.copyOf(receipts);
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
