package dev.puzzleq.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.solvers.wallgrid.WallGrid;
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
final class GridProcessor implements FixedKeyProcessor<String, byte[], byte[]>, Codec.Grids {

  private final Codec codec;
  private final Map<String, WallGrid> derived = new HashMap<>();
  private @Nullable FixedKeyProcessorContext<String, byte[]> context;
  private @Nullable KeyValueStore<String, byte[]> store;

  GridProcessor(Codec codec) {
    this.codec = codec;
  }

  @Override
  public void init(FixedKeyProcessorContext<String, byte[]> given) {
    context = given;
    store = given.getStateStore(StreamsPeer.STORE);
    derived.clear();
  }

  @Override
  public void process(FixedKeyRecord<String, byte[]> job) {
    requireNonNull(context).forward(job.withValue(codec.wallgrid(job.key(), job.value(), this)));
  }

  @Override
  public void create(String name, int n) {
    requireNonNull(store).put(name, ByteBuffer.allocate(4 + (n * n + 7) / 8).putInt(n).array());
    derived.remove(name);
  }

  @Override
  public int remove(String name, int x, int y) {
    WallGrid rooms = rooms(name);
    if (rooms.remove(x, y)) {
      byte[] stored = requireNonNull(store).get(name).clone();
      int cell = (y - 1) * rooms.size() + x - 1;
      stored[4 + cell / 8] |= (byte) (1 << (cell % 8));
      store.put(name, stored);
    }
    return rooms.count();
  }

  @Override
  public int count(String name) {
    return rooms(name).count();
  }

  private WallGrid rooms(String name) {
    return derived.computeIfAbsent(name, unused -> derive(requireNonNull(store).get(name)));
  }

  private static WallGrid derive(byte[] stored) {
    ByteBuffer bytes = ByteBuffer.wrap(stored);
    var rooms = new WallGrid(bytes.getInt());
    BitSet.valueOf(bytes).stream()
        .forEach(cell -> rooms.remove(cell % rooms.size() + 1, cell / rooms.size() + 1));
    return rooms;
  }
}
