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

  private final byte @Nullable [] layout;

  /**
   * Places in the bundles and then the slots. The slots go last, so that entries which add up to
   * their checksum vouch for the receipts too.
   */
  private int committed;

  private int sent;

  /** The layout is null for all homes but the first. */
  Rewrite(List<Slot> slots, List<byte @Nullable []> bundles, byte @Nullable [] layout) {
    this.slots = slots;
    this.bundles = bundles;
    this.layout = layout;
    bundleCount = bundles.size();
  }

  void writePart(long bytes, BiConsumer<byte[], byte @Nullable []> write) {
    if (committed == 0 && layout != null) {
      write.accept(StateFormat.layoutKey(), layout);
    }
    long left = bytes;
    for (sent = committed; left >= 0 && sent < bundleCount + slots.size(); sent++) {
      byte[] bundle = sent < bundleCount ? bundles.get(sent) : null;
      if (bundle != null) {
        write.accept(StateFormat.bundleKey(sent), bundle);
        left -= BYTES_PER_RECORD + bundle.length;
      } else if (sent >= bundleCount) {
        Slot slot = slots.get(sent - bundleCount);
        slot.writeWhatDiffersFrom(Slot.NONE, write);
        left -= BYTES_PER_RECORD + slot.charge;
      }
    }
  }

  /** Returns whether that was the last part. */
  boolean commit() {
    committed = sent;
    return committed == bundleCount + slots.size();
  }
}
