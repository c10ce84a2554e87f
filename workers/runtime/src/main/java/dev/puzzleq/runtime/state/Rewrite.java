package dev.puzzleq.runtime.state;

import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes all that a home holds to its state partition once more, a part in each transaction. Jobs
 * go on meanwhile: a part has its keys and bundles as they are when it is sent.
 */
final class Rewrite {
  private static final int BYTES_PER_RECORD = 150;

  private final List<Slot> slots;
  private final List<byte @Nullable []> bundles;

  /** Later bundles need no writing again. */
  private final int bundleCount;

  /**
   * Places in the bundles and then the slots: the part in hand lies between the two. The slots go
   * last, so that entries which add up to their checksum vouch for the receipts too.
   */
  private int committed;

  private int planned;
  private long partBytes;

  Rewrite(Home home) {
    slots = home.store.slots();
    bundles = home.receipts.bundles();
    bundleCount = bundles.size();
  }

  /** Adds about so many bytes to the part in hand. */
  void plan(long bytes) {
    partBytes += BYTES_PER_RECORD; // the position, which is all that an empty home writes
    for (long end = partBytes + bytes; partBytes < end && planned < size(); planned++) {
      byte[] bundle = bundleAt(planned);
      partBytes += BYTES_PER_RECORD + (bundle == null ? 0 : bundle.length);
      partBytes += planned < bundleCount ? 0 : slots.get(planned - bundleCount).charge;
    }
  }

  long partBytes() {
    return partBytes;
  }

  boolean beginsWithThisPart() {
    return committed == 0 && partBytes > 0;
  }

  void writePart(BiConsumer<byte[], byte @Nullable []> write) {
    for (int place = committed; place < planned; place++) {
      byte[] bundle = bundleAt(place);
      if (bundle != null) {
        write.accept(StateFormat.bundleKey(place), bundle);
      } else if (place >= bundleCount) {
        Slot slot = slots.get(place - bundleCount);
        for (int i = 0; i < slot.entries.length; i++) {
          if (slot.entries[i] != null) {
            write.accept(
                StateFormat.entryKey(slot.name.get(), i),
                StateFormat.entryValue(slot.version, slot.entries[i]));
          }
        }
      }
    }
  }

  /** Returns whether that was the last part. */
  boolean commit() {
    boolean done = partBytes > 0 && planned == size();
    committed = planned;
    partBytes = 0;
    return done;
  }

  void rollBack() {
    planned = committed;
    partBytes = 0;
  }

  private int size() {
    return bundleCount + slots.size();
  }

  private byte @Nullable [] bundleAt(int place) {
    return place < bundleCount ? bundles.get(place) : null;
  }
}
