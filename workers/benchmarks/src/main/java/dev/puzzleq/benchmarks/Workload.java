package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.solvers.diagonals.Polygons;
import dev.puzzleq.solvers.wallgrid.WallGrid;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.zip.CRC32;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;

/** Numbered jobs, with the right result of each. A job's number is its id. */
interface Workload {
  String puzzle();

  String key(int job);

  String fields(int job);

  String result(int job);

  default int partition(int job) {
    return Utils.toPositive(Utils.murmur2(key(job).getBytes(UTF_8))) % Bench.PARTITIONS;
  }

  default Header[] headers(int job) {
    return new Header[0];
  }

  default String request(int job) {
    return "{\"id\":" + job + "," + fields(job) + "}";
  }

  default String reply(int job) {
    return "{\"id\":"
        + job
        + ",\"puzzle\":\""
        + puzzle()
        + "\",\"status\":\"ok\",\"result\":"
        + result(job)
        + "}";
  }

  /** A reply as {@link #reply} gives it: without the version, which the peers do not have. */
  static String plain(byte[] reply) {
    String text = new String(reply, UTF_8);
    int version = text.indexOf("\"version\":");
    return version < 0
        ? text
        : text.substring(0, version) + text.substring(text.indexOf("\"result\":", version));
  }

  /** A well-mixed number that depends only on the job's. */
  private static long mix(int job) {
    return new SplittableRandom(job).nextLong(1_000_000_000_000_000L);
  }

  /** One value each, with a key of its own. */
  record OneValue() implements Workload {
    @Override
    public String puzzle() {
      return Diagonals.PUZZLE;
    }

    @Override
    public String key(int job) {
      return "job-" + job;
    }

    @Override
    public String fields(int job) {
      return "\"diagonals\":[" + (1 + mix(job)) + "]";
    }

    @Override
    public String result(int job) {
      long sides = Polygons.sides(1 + mix(job));
      return "{\"sides\":[" + sides + "],\"sum\":" + sides + "}";
    }
  }

  /** A die that rolls east in whole turns. */
  record Rolls() implements Workload {
    @Override
    public String puzzle() {
      return Dice.PUZZLE;
    }

    @Override
    public String key(int job) {
      return "die-" + job;
    }

    @Override
    public String fields(int job) {
      return "\"route\":\"" + 4 * job + "X\"";
    }

    @Override
    public String result(int job) {
      return "{\"x\":" + 4 * job + ",\"y\":0,\"dots\":1}";
    }
  }

  /** The same jobs, each with a UUID of its own as its idempotency key. */
  record WithKeys(Workload jobs) implements Workload {
    @Override
    public String puzzle() {
      return jobs.puzzle();
    }

    @Override
    public String key(int job) {
      return jobs.key(job);
    }

    @Override
    public String fields(int job) {
      return jobs.fields(job);
    }

    @Override
    public String result(int job) {
      return jobs.result(job);
    }

    @Override
    public Header[] headers(int job) {
      var random = new SplittableRandom(job);
      String key = new UUID(random.nextLong(), random.nextLong()).toString();
      return new Header[] {new RecordHeader(HeaderNames.IDEMPOTENCY_KEY, key.getBytes(UTF_8))};
    }
  }

  /** A thousand keys in turn. Each job adds 1 to 100 to its key's total, and so is a change. */
  final class Totals implements Workload {
    private static final int KEYS = 1000;
    private final int[] totals;

    /** Knows the first {@code size} results. */
    Totals(int size) {
      totals = new int[size];
      for (int job = 0; job < size; job++) {
        totals[job] = (job < KEYS ? 0 : totals[job - KEYS]) + add(job);
      }
    }

    private static int add(int job) {
      return 1 + (int) (mix(job) % 100);
    }

    @Override
    public String puzzle() {
      return "tally";
    }

    @Override
    public String key(int job) {
      return "score-" + job % KEYS;
    }

    @Override
    public String fields(int job) {
      return "\"add\":" + add(job);
    }

    @Override
    public String result(int job) {
      return "{\"total\":" + totals[job] + "}";
    }
  }

  /**
   * A thousand grids of size 100 in turn: each is created, then gets removes and counts, half each.
   */
  final class Grids implements Workload {
    private static final int GRIDS = 1000;

    private final char[] rooms;
    private final boolean crc32;
    private final boolean withCounts;

    /**
     * Knows the first {@code size} results. With {@code crc32}, keys are placed as librdkafka
     * places them.
     */
    Grids(int size, boolean crc32) {
      this(size, crc32, true);
    }

    static Grids removesOnly(int size) {
      return new Grids(size, false, false);
    }

    private Grids(int size, boolean crc32, boolean withCounts) {
      this.crc32 = crc32;
      this.withCounts = withCounts;
      rooms = new char[size];
      for (int first = 0; first < GRIDS; first++) {
        var grid = new WallGrid(100);
        for (int job = first + GRIDS; job < size; job += GRIDS) {
          if (removes(job)) {
            grid.remove(x(job), y(job));
          }
          rooms[job] = (char) grid.count();
        }
      }
    }

    private boolean removes(int job) {
      return !withCounts || mix(job) % 2 == 0;
    }

    private static int x(int job) {
      return 2 + (int) (mix(job) / 2 % 98);
    }

    private static int y(int job) {
      return 2 + (int) (mix(job) / 196 % 98);
    }

    @Override
    public String puzzle() {
      return Wallgrid.PUZZLE;
    }

    @Override
    public String key(int job) {
      return "grid-" + job % GRIDS;
    }

    @Override
    public int partition(int job) {
      if (!crc32) {
        return Workload.super.partition(job);
      }
      var hash = new CRC32();
      hash.update(key(job).getBytes(UTF_8));
      return (int) (hash.getValue() % Bench.PARTITIONS);
    }

    @Override
    public String fields(int job) {
      if (job < GRIDS) {
        return "\"op\":\"create\",\"n\":100";
      }
      return removes(job)
          ? "\"op\":\"remove\",\"x\":" + x(job) + ",\"y\":" + y(job)
          : "\"op\":\"count\"";
    }

    @Override
    public String result(int job) {
      return job < GRIDS ? "{\"n\":100,\"rooms\":0}" : "{\"rooms\":" + (int) rooms[job] + "}";
    }
  }
}
