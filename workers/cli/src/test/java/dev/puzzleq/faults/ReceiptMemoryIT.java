package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How many receipts fit, and that old ones make way for new ones. */
@Tag("slow")
class ReceiptMemoryIT {
  private static final int GRIDS = 600;

  /** As many on each of the six homes. */
  private static final List<String> SMALL =
      IntStream.range(0, GRIDS)
          .mapToObj(
              grid ->
                  Stream.iterate("small" + grid, name -> name + "+")
                      .filter(
                          name ->
                              Utils.toPositive(Utils.murmur2(name.getBytes(UTF_8))) % 6 == grid % 6)
                      .findFirst()
                      .orElseThrow())
          .toList();

  private static final int RECEIPT_BYTES = 50;
  private static final String OK = "ok";
  private static final String REPLAYED = "replayed";

  private final Rig rig = new Rig();
  private final Producer<byte[], byte[]> producer = rig.producer(Map.of("linger.ms", 10));
  private final Tail replies = rig.newTail(rig.topics.responses("wallgrid"));

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  @Test
  void sixHundredThousandFitOnEveryHomeBesideAFullGridQuotaIn512MegabytesAndAreRestored() {
    rig.useHeap(512);
    rig.monitorWorkers();
    Program worker = rig.worker("a", "--idempotency-window", "1h");
    createSmallGrids();
    Map<String, Integer> made = run(0, 2000, i -> job("full" + i, "{'op':'create','n':1000}"));
    assertThat(made).containsOnlyKeys(OK, "CAPACITY_EXCEEDED");
    // A cell on every fourth row puts floor on nearly every tile.
    String cells =
        IntStream.range(0, 250)
            .mapToObj(i -> "[2," + (2 + 4 * i) + "]")
            .collect(Collectors.joining(",", "{'op':'remove','cells':[", "]}"));
    assertThat(run(0, 2000, i -> job("full" + i, cells))).containsEntry(OK, made.get(OK));

    int all = 6 * 600_000;
    for (int from = 0; from < all; from += all / 12) {
      assertThat(run(from, from + all / 12, this::change)).isEqualTo(Map.of(OK, all / 12));
    }
    Wait.until("all are live", () -> rig.monitor(worker).sum("puzzleq_receipts") == all);
    System.out.printf(
        "Receipts: %d beside %d full grids, in %d MB of live heap, %.2f of their quota%n",
        all,
        made.get(OK),
        rig.monitor(worker).liveHeapBytes() >> 20,
        rig.monitor(worker).sum("puzzleq_receipts_used_ratio"));
    assertThat(worker.err()).doesNotContain("heap ran out");

    rig.kill(worker);
    rig.useHeap(256);
    Program.Result refusal = rig.awaitExit(rig.launch("a"));
    assertThat(refusal.status()).as(refusal.err()).isEqualTo(2);
    Matcher size = Pattern.compile("too small .* -Xmx(\\d+)m").matcher(refusal.err());
    assertThat(size.find()).as(refusal.err()).isTrue();
    assertThat(Integer.parseInt(size.group(1))).isBetween(512, 1024);

    rig.useHeap(512);
    rig.worker("a", "--idempotency-window", "1h");
    assertThat(run(0, 5000, i -> change(i * 97))).isEqualTo(Map.of(REPLAYED, 5000));
  }

  @Test
  void aStreamOfTenWindowsOnSixThreadsIsNeverRefusedAndTakesNoMoreMemoryOrStateThanItsStart() {
    int perWindow = 15_000;
    rig.monitorWorkers();
    Program worker =
        rig.worker(null, "--idempotency-window", "3s", "--threads", "6", "--receipt-quota", "256k");
    rig.compactStateEagerly();
    createSmallGrids();
    Monitor monitor = rig.monitor(worker);

    streamWindows(0, 3, perWindow);
    long heapAtFirst = monitor.liveHeapBytes();
    streamWindows(3, 13, perWindow);

    assertThat(monitor.sum("puzzleq_receipts")).isBetween(1.0, 3.0 * perWindow);
    long heapAtLast = monitor.liveHeapBytes();
    // A slow start can leave the first windows part full.
    assertThat(heapAtLast - heapAtFirst).as("growth of the live heap").isLessThan(6L << 20);

    var records = new AtomicInteger();
    var bytes = new AtomicInteger();
    Wait.forCondition("compaction leaves three windows' records at most, tombstones included")
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () -> {
              createSmallGrids(); // the cleaner never touches the newest segment
              try (Tail state = rig.newTail(rig.topics.state("wallgrid"))) {
                var all = state.all();
                records.set(all.size());
                bytes.set(all.stream().mapToInt(r -> Math.max(0, r.serializedValueSize())).sum());
                return records.get() < 3 * perWindow && bytes.get() < 3 * perWindow * RECEIPT_BYTES;
              }
            });
    System.out.printf(
        "Receipts: %d KB of live heap after 3 windows, %d KB after 13; %s records of %s bytes for %d changes%n",
        heapAtFirst >> 10, heapAtLast >> 10, records, bytes, 13 * perWindow);
  }

  /** The pace is an upper bound, so a slow machine holds fewer receipts, never more. */
  private void streamWindows(int from, int to, int perWindow) {
    int slice = perWindow / 10;
    for (int i = from * 10; i < to * 10; i++) {
      long next = System.nanoTime() + Duration.ofMillis(300).toNanos();
      assertThat(run(i * slice, (i + 1) * slice, this::change)).isEqualTo(Map.of(OK, slice));
      Wait.until("a tenth of the window has passed", () -> System.nanoTime() - next > 0);
    }
  }

  private void createSmallGrids() {
    assertThat(run(0, GRIDS, i -> job(SMALL.get(i), "{'op':'create','n':32,'replace':true}")))
        .containsOnlyKeys(OK);
  }

  /** The idempotency key is as long as a UUID. */
  private ProducerRecord<byte[], byte[]> change(int number) {
    int cell = number / GRIDS % 900;
    return rig.change(
        null,
        SMALL.get(number % GRIDS),
        "%036d".formatted(number),
        "{'op':'remove','x':" + (2 + cell % 30) + ",'y':" + (2 + cell / 30) + "}");
  }

  private ProducerRecord<byte[], byte[]> job(String grid, String json) {
    return rig.job("wallgrid", null, grid, json);
  }

  /** Sends the jobs with these numbers, and counts their replies by outcome. */
  @SuppressWarnings("FutureReturnValueIgnored") // a job that is not sent gets no reply
  private Map<String, Integer> run(
      int from, int to, IntFunction<ProducerRecord<byte[], byte[]>> jobs) {
    IntStream.range(from, to).forEach(i -> producer.send(jobs.apply(i)));
    var outcomes = new HashMap<String, Integer>();
    Wait.until(
        "every reply" + rig.logs(),
        () -> {
          for (var some = replies.poll(); !some.isEmpty(); some = replies.poll()) {
            for (var reply : some) {
              String code = Json.parse(reply.value()).at("/error/code").asString(OK);
              outcomes.merge(ReceiptsIT.isReplayed(reply) ? REPLAYED : code, 1, Integer::sum);
            }
          }
          return rig.checkNoUnplannedExit()
              && outcomes.values().stream().mapToInt(count -> count).sum() >= to - from;
        });
    return outcomes;
  }
}
