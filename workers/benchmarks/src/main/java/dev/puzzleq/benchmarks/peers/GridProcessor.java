package dev.puzzleq.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.solvers.wallgrid.Rooms;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Wallgrid on Streams, laid out to be fast: the store holds a grid's size and floor bitset, its
 * cache writes each grid once a commit, and the union-find stays on the heap, so a count reads no
 * store.
 */
final class GridProcessor implements FixedKeyProcessor<String, byte[], byte[]> {
  static final String STORE = "grids";

  private final Map<String, Rooms> derived = new HashMap<>();
  private @Nullable FixedKeyProcessorContext<String, byte[]> context;
  private @Nullable KeyValueStore<String, byte[]> store;

  @Override
  public void init(FixedKeyProcessorContext<String, byte[]> given) {
    context = given;
    store = given.getStateStore(STORE);
    derived.clear();
  }

  @Override
  public void process(FixedKeyRecord<String, byte[]> job) {
    Databind.Command command = Databind.command(job.value());
    Object result = run(job.key(), command, requireNonNull(store));
    requireNonNull(context)
        .forward(job.withValue(Databind.reply(command.id(), Wallgrid.PUZZLE, result)));
  }

  private Object run(String name, Databind.Command command, KeyValueStore<String, byte[]> grids) {
    if (command.op().equals("create")) {
      int n = requireNonNull(command.n());
      grids.put(name, ByteBuffer.allocate(4 + (n * n + 7) / 8).putInt(n).array());
      derived.remove(name);
      return new Databind.Created(n, 0);
    }
    Rooms rooms = derived.computeIfAbsent(name, unused -> derive(grids.get(name)));
    if (command.op().equals("remove")
        && rooms.remove(requireNonNull(command.x()), requireNonNull(command.y()))) {
      byte[] stored = grids.get(name).clone();
      int cell = (command.y() - 1) * rooms.size() + command.x() - 1;
      stored[4 + cell / 8] |= (byte) (1 << (cell % 8));
      grids.put(name, stored);
    }
    return new Databind.Count(rooms.count());
  }

  private static Rooms derive(byte[] stored) {
    ByteBuffer bytes = ByteBuffer.wrap(stored);
    var rooms = new Rooms(bytes.getInt());
    BitSet.valueOf(bytes).stream()
        .forEach(cell -> rooms.remove(cell % rooms.size() + 1, cell / rooms.size() + 1));
    return rooms;
  }
}
