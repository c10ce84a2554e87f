package dev.puzzleq.handlers.wallgrid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.Wallgrid.Cell;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.state.Staged;
import dev.puzzleq.runtime.state.StateFormat;
import dev.puzzleq.runtime.state.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Holds a stored grid's count of rooms against a flood fill. */
class StoredGridTest {
  @Property(seed = "1", tries = 200)
  void afterEveryRemoval(@ForAll @IntRange(min = 3, max = 18) int n, @ForAll Random random) {
    var grid = new Tracked(n);
    for (int i = 0; i < 2 * n * n; i++) {
      grid.remove(grid.randomCells(random, 1));
      assertThat(grid.snapshot().rooms()).isEqualTo(flood(n, grid.floor));
    }
  }

  /** Near 55% floor, rooms are at their most ragged and the walks at their longest. */
  @Property(seed = "2", tries = 20)
  void whereTwoTilesMeet(@ForAll @IntRange(min = 66, max = 140) int n, @ForAll Random random) {
    var grid = new Tracked(n);
    grid.remove(grid.randomCells(random, n * n * 8 / 10));
    for (int border = 4096; border < n * n; border += 4096) {
      for (int away : new int[] {-n, -n + 1, -2, -1, 0, 1, n - 1, n}) {
        var cell = new Cell((border + away) % n + 1, (border + away) / n + 1);
        if (Math.min(cell.x(), cell.y()) > 1 && Math.max(cell.x(), cell.y()) < n) {
          grid.remove(List.of(cell));
        }
      }
    }
  }

  @Property(seed = "3", tries = 40)
  void acrossFailedJobsRollbacksAndRestores(
      @ForAll @IntRange(min = 3, max = 100) int n, @ForAll Random random) {
    var grid = new Tracked(n);
    for (int step = 0; step < 200; step++) {
      switch (random.nextInt(12)) {
        case 0, 1 -> grid.commit();
        case 2 -> grid.rollBack();
        case 3 -> grid.restore();
        case 4 -> grid.removeInAJobThatFails(grid.randomCells(random, n));
        case 5, 6 -> grid.remove(List.of());
        case 7, 8 -> grid.remove(grid.randomCells(random, 1));
        default -> grid.remove(grid.randomCells(random, random.nextInt(n * n / 20 + 2)));
      }
    }
  }

  @Example
  void inAMazeWhereTheWalksGiveUp() {
    int n = 201;
    var grid = new Tracked(n);
    var middle = new Cell(100, 102);
    grid.remove(
        inner(n)
            .filter(cell -> cell.y() % 2 == 0 || cell.x() == (cell.y() % 4 == 1 ? 2 : n - 1))
            .filter(cell -> !cell.equals(middle))
            .toList());
    assertThat(new Outlines(n, grid.floor::get).roomsWithout(grid.number(middle), 2))
        .isEqualTo(Outlines.UNKNOWN);
    grid.remove(List.of(middle));
    assertThat(grid.snapshot().rooms()).isOne();
  }

  @Example
  void onTheLargestChessboard() {
    var grid = new Tracked(1000);
    grid.remove(inner(1000).filter(cell -> (cell.x() + cell.y()) % 2 == 0).toList());
    assertThat(grid.snapshot().rooms()).isEqualTo(998 * 998 / 2);
    grid.remove(inner(1000).toList());
  }

  @Property(seed = "4", tries = 30)
  void anExportRestoresTheSameGrid(
      @ForAll @IntRange(min = 3, max = 200) int n, @ForAll Random random) {
    var grid = new Tracked(n);
    grid.remove(grid.randomCells(random, random.nextInt(n * n)));
    Staged copy = Tracked.emptyStore().stage(Tracked.KEY);

    Message result =
        new WallgridHandler().restore(JsonIn.read(JsonOut.bytes(grid.snapshot())).root(), copy);

    assertThat(result).isEqualTo(new Wallgrid.Created(n, flood(n, grid.floor)));
    assertThat(GridSnapshot.of(copy).rows()).isEqualTo(grid.snapshot().rows());
  }

  @Example
  void aStateThatNoRemovesCouldMakeIsRefused() {
    String tooLong = Base64.getEncoder().encodeToString(new byte[513]).replaceFirst("A$", "E");
    for (String state :
        List.of(
            "{'n':0,'tiles':{}}",
            "{'n':1001,'tiles':{}}",
            "{'n':5}",
            "{'n':5,'tiles':{'1':''}}",
            "{'n':5,'tiles':{'-1':''}}",
            "{'n':5,'tiles':{'0':'not base64'}}",
            "{'n':5,'tiles':{'0':'AQ=='}}",
            "{'n':5,'tiles':{'0':'AAAAAAE='}}",
            "{'n':1000,'tiles':{'0':'" + tooLong + "'}}")) {
      Value json = JsonIn.read(state.replace('\'', '"').getBytes(UTF_8)).root();
      Staged entries = Tracked.emptyStore().stage(Tracked.KEY);
      assertThatThrownBy(() -> new WallgridHandler().restore(json, entries), state)
          .isInstanceOfAny(Rejection.class, InvalidField.class);
    }
  }

  private static Stream<Cell> inner(int n) {
    return IntStream.range(0, (n - 2) * (n - 2))
        .mapToObj(i -> new Cell(2 + i % (n - 2), 2 + i / (n - 2)));
  }

  private static int flood(int n, BitSet floor) {
    var dry = (BitSet) floor.clone();
    var front = new ArrayDeque<Integer>();
    int rooms = 0;
    for (int start = dry.nextSetBit(0); start >= 0; start = dry.nextSetBit(start)) {
      rooms++;
      front.push(start);
      while (!front.isEmpty()) {
        int cell = front.pop();
        if (dry.get(cell)) {
          dry.clear(cell);
          front.addAll(List.of(cell - 1, cell + 1, cell - n, cell + n));
        }
      }
    }
    return rooms;
  }

  /** A grid in a real store, beside the floor that it should have. */
  private static final class Tracked {
    private static final byte[] KEY = {'g'};

    private final int n;
    private final List<StateFormat.Entry> topic = new ArrayList<>();
    private Store store = emptyStore();
    private BitSet floor = new BitSet();
    private BitSet committed = new BitSet();

    Tracked(int n) {
      this.n = n;
      Staged job = store.stage(KEY);
      StoredGrid.create(job, n, false, null);
      job.keep(TopicInfo.MAX_RECORD_BYTES, 0);
      commit();
    }

    private static Store emptyStore() {
      return new Store(new WallgridHandler()::footprint, Long.MAX_VALUE);
    }

    List<Cell> randomCells(Random random, int count) {
      return Stream.generate(() -> new Cell(random.nextInt(2, n), random.nextInt(2, n)))
          .limit(count)
          .toList();
    }

    int number(Cell cell) {
      return (cell.y() - 1) * n + cell.x() - 1;
    }

    /** Checks the count that the job would answer with. */
    void remove(List<Cell> cells) {
      Staged job = store.stage(KEY);
      StoredGrid grid = StoredGrid.open(job);
      grid.remove(cells, null);
      cells.forEach(cell -> floor.set(number(cell)));
      assertThat(grid.rooms()).isEqualTo(flood(n, floor));
      job.keep(TopicInfo.MAX_RECORD_BYTES, 0);
    }

    void removeInAJobThatFails(List<Cell> cells) {
      Staged job = store.stage(KEY);
      StoredGrid grid = StoredGrid.open(job);
      grid.remove(cells, null);
      grid.rooms();
      job.discard();
    }

    GridSnapshot snapshot() {
      return StoredGrid.open(store.stage(KEY)).snapshot();
    }

    void commit() {
      store.writeChanges(
          (key, value) ->
              topic.add(
                  (StateFormat.Entry)
                      StateFormat.read(new ConsumerRecord<>("state", 0, 0, key, value))));
      store.commit();
      committed = (BitSet) floor.clone();
    }

    void rollBack() {
      store.rollBack();
      floor = (BitSet) committed.clone();
    }

    void restore() {
      store = emptyStore();
      topic.forEach(store::restore);
      store.finishRestore(0);
      floor = (BitSet) committed.clone();
    }
  }
}
