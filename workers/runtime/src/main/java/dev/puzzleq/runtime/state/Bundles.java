package dev.puzzleq.runtime.state;

import dev.puzzleq.runtime.job.Outcome;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.kafka.common.utils.internals.ByteUtils;

/**
 * The bytes of a <em>bundle</em>: the receipts that share one record of the state topic, because a
 * record for each would cost as much as its reply. A worker holds bundles in this form too, since
 * objects would take five times the heap. docs/state-format.md has the layout.
 */
final class Bundles {
  static final int HEADER_BYTES = 10;

  /** More than a receipt takes besides its JSON. */
  private static final int MOST_FIELD_BYTES = 40;

  private static final int LEAST_FIELD_BYTES = 15;
  private static final int FAILED = 1;
  private static final int CHANGED = 2;
  private static final int FLAG_BITS = 2;

  private Bundles() {}

  static int mostBytes(Receipt receipt) {
    return MOST_FIELD_BYTES + receipt.outcome().json().length;
  }

  static byte[] of(List<Receipt> receipts, boolean lasting) {
    long newest = receipts.stream().mapToLong(Receipt::timeMillis).max().orElseThrow();
    ByteBuffer out =
        ByteBuffer.allocate(HEADER_BYTES + receipts.stream().mapToInt(Bundles::mostBytes).sum());
    out.put(StateFormat.VERSION).put((byte) (lasting ? 1 : 0)).putLong(newest);
    long version = 0;
    for (Receipt receipt : receipts) {
      Outcome outcome = receipt.outcome();
      out.putLong(receipt.id()).putInt(receipt.check());
      ByteUtils.writeVarlong(newest - receipt.timeMillis(), out);
      ByteUtils.writeVarlong(outcome.version() - version, out);
      version = outcome.version();
      int flags = (outcome.failed() ? FAILED : 0) | (outcome.changed() ? CHANGED : 0);
      ByteUtils.writeUnsignedVarint((outcome.json().length << FLAG_BITS) | flags, out);
      out.put(outcome.json());
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Whether its receipts are those of changes that replace a key's whole state. */
  static boolean isLasting(byte[] bundle) {
    return bundle[1] != 0;
  }

  static long newestMillis(byte[] bundle) {
    return ByteBuffer.wrap(bundle).getLong(2);
  }

  /** Throws if the bytes are no bundle. */
  static long[] ids(byte[] bundle) {
    LongBuffer ids = LongBuffer.allocate(bundle.length / LEAST_FIELD_BYTES);
    read(
        bundle,
        id -> {
          ids.put(id);
          return false;
        });
    return Arrays.copyOf(ids.array(), ids.position());
  }

  /** Builds the receipts whose ids are wanted, and skips the others. */
  static List<Receipt> read(byte[] bundle, LongPredicate wanted) {
    var found = new ArrayList<Receipt>(1);
    ByteBuffer in = ByteBuffer.wrap(bundle).position(HEADER_BYTES);
    long version = 0;
    do {
      long id = in.getLong();
      int check = in.getInt();
      long age = ByteUtils.readVarlong(in);
      version += ByteUtils.readVarlong(in);
      int flags = ByteUtils.readUnsignedVarint(in);
      int start = in.position();
      in.position(start + (flags >>> FLAG_BITS));
      if (wanted.test(id)) {
        byte[] json = Arrays.copyOfRange(bundle, start, in.position());
        var outcome = new Outcome(json, (flags & FAILED) != 0, version, (flags & CHANGED) != 0);
        found.add(new Receipt(id, check, newestMillis(bundle) - age, outcome));
      }
    } while (in.hasRemaining());
    return found;
  }
}
