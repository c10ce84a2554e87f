package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Event;
import dev.puzzleq.runtime.job.Handler;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;

/**
 * A puzzle that the runtime has never heard of. It counts a key's jobs, in its entries and in its
 * memo, and then does as the job says. It keeps no entry 0.
 */
record Tally(FakeKafka kafka) implements Handler.Stateful {
  static final String PUZZLE = "tally";

  /** The same puzzle with nothing to count in: every job is the first. */
  Handler.Stateless withoutState() {
    return new Handler.SometimesSlow() {
      @Override
      public boolean isSlow(Value request) {
        return request.get("op").asString().contains("slow");
      }

      @Override
      public String name() {
        return PUZZLE;
      }

      @Override
      public Set<String> requestFields() {
        return Set.of("op");
      }

      @Override
      public Message handle(Value request) {
        return result(request.get("op").asString(), 1);
      }
    };
  }

  @Override
  public Message handle(Value request, Function<Entries.Access, Entries> open) {
    String op = request.get("op").asString();
    Entries entries =
        open.apply(
            switch (op) {
              case "clear" -> Entries.Access.REPLACE;
              case "look", "perhaps add" -> Entries.Access.UNKNOWN;
              default -> Entries.Access.UPDATE;
            });
    int stored = entries.get(1) == null ? 0 : ByteBuffer.wrap(entries.get(1)).getInt();
    if (op.equals("look")) {
      return result(op, stored);
    } else if (stored == 0 && op.equals("add to some")) {
      throw new Rejection(ErrorCode.NOT_FOUND, "there is no tally");
    }
    int tally = (entries.memo() instanceof Integer noted ? noted : stored) + 1;
    if (stored == 0) {
      entries.put(1, new byte[4]);
    }
    for (int i = 0; i < 4; i++) {
      entries.set(1, i, (byte) (tally >> (24 - 8 * i)));
    }
    entries.memo(tally);
    switch (op) {
      case "clear" -> entries.clear();
      case "last entry" -> entries.put(Entries.LAST_INDEX, new byte[9]);
      case "fail: past the last entry" -> entries.put(Entries.LAST_INDEX + 2, new byte[4]);
      case "fail: huge entry" -> entries.put(2, new byte[TopicInfo.MAX_RECORD_BYTES]);
      default -> {}
    }
    entries.publish(
        new Counted(op.equals("clear") ? "clear" : "add", op.equals("loud") ? 5000 : 20));
    return result(op, tally);
  }

  /** Tells by how much the tally rose, or that it is gone. */
  private static final class Counted implements Event {
    private final String op;
    private final int bytes;
    private int by = 1;

    Counted(String op, int bytes) {
      this.op = op;
      this.bytes = bytes;
    }

    @Override
    public String op() {
      return op;
    }

    @Override
    public int mostBytes() {
      return bytes;
    }

    @Override
    public boolean absorb(Event next) {
      by += next.op().equals(op) ? 1 : 0;
      return next.op().equals(op);
    }

    @Override
    public void write(JsonOut out) {
      out.put("by", by);
    }
  }

  private Message result(String op, int tally) {
    switch (op) {
      case "fail: reject" -> throw new Rejection(ErrorCode.INVALID_REQUEST, "as asked");
      case "fail: throw" -> throw new IllegalStateException("as asked");
      case "slow, then throw" -> throw new IllegalStateException("as asked");
      case "slow" -> kafka.pass(Duration.ofMillis(400));
      case "two seconds" -> kafka.pass(Duration.ofSeconds(2));
      case "very slow" -> kafka.pass(Duration.ofSeconds(15));
      default -> {}
    }
    return out ->
        out.put("tally", tally)
            .put("padding", op.equals("large") ? "x".repeat(Simulation.BATCH_BYTES) : "");
  }

  @Override
  public String name() {
    return PUZZLE;
  }

  @Override
  public long footprint(byte[] header) {
    throw new AssertionError("there is no header");
  }

  @Override
  public Set<String> requestFields() {
    return Set.of("op");
  }

  @Override
  public Message export(Entries entries) {
    return out -> out.put("tally", ByteBuffer.wrap(entries.get(1)).getInt());
  }

  @Override
  public Message restore(Value state, Entries entries) {
    entries.put(1, ByteBuffer.allocate(4).putInt(state.get("tally").asInt()).array());
    return export(entries);
  }
}
