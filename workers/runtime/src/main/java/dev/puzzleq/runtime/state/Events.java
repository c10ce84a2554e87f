package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.runtime.job.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.common.utils.Bytes;

/**
 * The events of one home since the last commit. Those of one key that follow each other share a
 * record where they can, so a busy key costs one event a transaction.
 */
final class Events {
  /** Events are shared up to this size. */
  private static final int SHARED_BYTES = 64 * 1024;

  /** More than an event's op and versions take. */
  static final int OWN_BYTES = 94;

  private static final int FRAME_BYTES = StateFormat.RECORD_OVERHEAD + OWN_BYTES;

  private static final class Pending implements Message {
    final byte[] key;
    final Event event;

    /** The version that the event leads from; 0 if it does not depend on what was there. */
    final long previous;

    long version;

    Pending(byte[] key, Event event, long previous, long version) {
      this.key = key;
      this.event = event;
      this.previous = previous;
      this.version = version;
    }

    @Override
    public void write(JsonOut out) {
      out.put("op", event.op());
      if (previous > 0) {
        out.put("previous", previous);
      }
      event.write(out.put("version", version));
    }
  }

  private final List<Pending> pending = new ArrayList<>();
  private final Map<Bytes, Pending> lastOfKey = new HashMap<>();
  private long bytes;

  void add(Bytes name, Event event, long previous, long version, int maxRecordBytes) {
    byte[] key = name.get();
    Pending last = lastOfKey.get(name);
    int room = Math.min(SHARED_BYTES, maxRecordBytes - FRAME_BYTES - key.length);
    if (last != null
        && last.version == previous
        && last.event.mostBytes() + event.mostBytes() <= room
        && last.event.absorb(event)) {
      last.version = version;
    } else {
      var next = new Pending(key, event, previous, version);
      pending.add(next);
      lastOfKey.put(name, next);
      bytes += FRAME_BYTES + key.length;
    }
    bytes += event.mostBytes();
  }

  /** A follower's snapshot is a read-only job, and its next event must start just there. */
  void endSharing(Bytes name) {
    lastOfKey.remove(name);
  }

  /** Hands over each event's record key and value, in order. */
  void write(BiConsumer<byte[], byte[]> write) {
    pending.forEach(each -> write.accept(each.key, JsonOut.bytes(each)));
  }

  long bytes() {
    return bytes;
  }

  void clear() {
    pending.clear();
    lastOfKey.clear();
    bytes = 0;
  }
}
