package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.Outcome;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiptsTest {
  private static final Duration WINDOW = Duration.ofSeconds(1);
  private static final int ANY_SIZE = TopicInfo.MAX_RECORD_BYTES;
  private static final long ROOM_FOR_THREE = 260;
  private static final Outcome EMPTY = new Outcome("{}".getBytes(UTF_8), false);

  private Receipts receipts = new Receipts(ROOM_FOR_THREE, WINDOW);
  private final List<StateFormat.Bundle> log = new ArrayList<>();

  private static long id(Object name) {
    return Receipt.Name.of(new byte[1], name.toString().getBytes(UTF_8)).id();
  }

  /** Returns whether there was room. */
  private boolean add(Object name, long millis, boolean lasting, Outcome outcome) {
    var receipt = new Receipt(id(name), 0, millis, outcome);
    boolean room = receipts.makeRoomFor(receipt, millis);
    if (room) {
      receipts.add(receipt, lasting, ANY_SIZE);
    }
    return room;
  }

  private boolean addAndCommit(Object name, long millis, boolean lasting) {
    boolean room = add(name, millis, lasting, EMPTY);
    commit();
    return room;
  }

  private void commit() {
    receipts.writeChanges(
        (key, value) ->
            log.add(
                (StateFormat.Bundle)
                    StateFormat.read(new ConsumerRecord<>("state", 0, 0, key, value))));
    receipts.commit();
  }

  /** Lets a whole period pass in which the oldest job had this time. */
  private void expireBy(long jobMillis) {
    receipts.jobRan(jobMillis);
    receipts.expire(0);
    receipts.expire(Duration.ofHours(1).toMillis());
  }

  private Receipts restored() {
    var restored = new Receipts(1, WINDOW);
    log.forEach(restored::restore);
    restored.finishRestore(receipts.droppedToMillis());
    return restored;
  }

  @Test
  void anIdDependsOnWhereTheKeyEnds() {
    assertThat(Receipt.Name.of("ab".getBytes(UTF_8), "c".getBytes(UTF_8)))
        .isNotEqualTo(Receipt.Name.of("a".getBytes(UTF_8), "bc".getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({"false, 6000", "true, 86405000"})
  void aReceiptCountsUpToTheEndOfItsLife(boolean lasting, long end) {
    addAndCommit("a", 5000, lasting);
    expireBy(end);
    assertThat(receipts.find(id("a"), end)).isNotNull();
    assertThat(receipts.find(id("a"), end + 1)).isNull();
    assertThat(receipts.mayHaveDropped(0)).isFalse();

    expireBy(end + 1);
    assertThat(receipts.count()).isZero();
    assertThat(receipts.mayHaveDropped(6000)).isTrue();
    assertThat(receipts.mayHaveDropped(6001)).isFalse();
  }

  @Test
  void noReceiptGoesUntilAWholePeriodOfNewerJobsHasRun() {
    addAndCommit("a", 0, false);
    receipts.expire(1_000_000);
    receipts.jobRan(2_000_000);
    receipts.expire(2_000_000);
    receipts.jobRan(500); // a forwarded job, from before an outage
    receipts.expire(3_000_000);
    receipts.expire(4_000_000);
    assertThat(receipts.count()).isOne();
  }

  @Test
  void aFullQuotaRefusesRatherThanDropAReceiptWithinItsWindow() {
    List.of("a", "b", "c").forEach(name -> addAndCommit(name, 0, true));
    assertThat(addAndCommit("d", 1000, false)).isFalse();
    assertThat(receipts.find(id("a"), 1000)).isNotNull();
    assertThat(receipts.usedShare(1000)).isGreaterThan(0.8);
    assertThat(receipts.usedShare(1001)).isZero();
  }

  @Test
  void aLastingReceiptIsTheLastToGiveWay() {
    addAndCommit("lasting", 0, true);
    IntStream.range(1, 20).forEach(i -> assertThat(addAndCommit(i, i * 2000L, false)).isTrue());
    assertThat(receipts.find(id("lasting"), 40_000)).isNotNull();

    List.of("a", "b", "c").forEach(name -> assertThat(addAndCommit(name, 50_000, false)).isTrue());
    assertThat(receipts.find(id("lasting"), 50_000)).isNull();
  }

  @Test
  void rollingBackUndoesAdditionsAndExpiries() {
    addAndCommit("old", 0, false);
    expireBy(2000);
    add("new", 2000, false, EMPTY);
    receipts.rollBack();

    assertThat(receipts.find(id("old"), 0)).isNotNull();
    assertThat(receipts.find(id("new"), 2000)).isNull();
    assertThat(receipts.mayHaveDropped(0)).isFalse();
    assertThat(receipts.changedBytes()).isZero();
  }

  @Test
  void aRollbackDoesNotIndexTheOtherReceiptsAgain() {
    receipts = new Receipts(1 << 30, WINDOW);
    IntStream.range(0, 100_000).forEach(i -> add(i, 0, false, EMPTY));
    commit();
    add("undone", 0, false, EMPTY);

    var thread = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = thread.getCurrentThreadAllocatedBytes();
    receipts.rollBack();
    assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(200_000);
    assertThat(receipts.count()).isEqualTo(100_000);
  }

  @Test
  void numbersAreUsedAgainAndARestoreFindsTheLiveReceipts() {
    IntStream.range(0, 50).forEach(second -> addAndCommit(second, second * 1000L, false));
    assertThat(log).allMatch(record -> record.number() < 3);
    assertThat(restored().count()).isEqualTo(3);
    assertThat(restored().find(id(48), 49_000)).isNotNull();
  }

  @Test
  void theReceiptsOfABatchShareARecordThatLastsAsLongAsTheNewest() {
    receipts = new Receipts(1 << 20, WINDOW);
    add("a", 500, false, EMPTY);
    addAndCommit("b", 0, false);
    assertThat(log).hasSize(1);

    expireBy(1500);
    assertThat(receipts.find(id("a"), 1500)).isNotNull();
    assertThat(receipts.find(id("b"), 1500)).isNull();
    expireBy(1501);
    commit();
    assertThat(restored().count()).isZero();
  }

  @Test
  void aBundleFitsTheTopicsRecords() {
    receipts = new Receipts(1 << 20, WINDOW);
    for (int i = 0; i < 100; i++) {
      receipts.add(new Receipt(id(i), 0, 0, new Outcome(new byte[64], false)), false, 1000);
    }
    commit();
    assertThat(log).hasSize(15).allMatch(record -> record.bytes().get().length <= 744);
    assertThat(restored().count()).isEqualTo(100);
  }

  @Test
  void aKeyUsedAgainAfterItsWindowKeepsItsNewReceipt() {
    addAndCommit("first", 0, false);
    addAndCommit("a", 100, false);
    expireBy(1050);
    addAndCommit("a", 1200, false); // it takes number 0, and so is restored before the old one
    assertThat(restored().find(id("a"), 1000).timeMillis()).isEqualTo(1200);
    expireBy(1200);
    assertThat(receipts.find(id("a"), 2000)).isNotNull();
  }

  /** The quota is a home's default in a heap of 512 MB, of which the serial collector keeps 17. */
  @Test
  void aThousandChangesASecondFitWindowAfterWindow() {
    receipts = new Receipts((495L << 20) / 3 / 6, Duration.ofMinutes(10));
    byte[] rooms = "{\"rooms\":123456}".getBytes(UTF_8);
    for (int millis = 0; millis < 1_400_000; millis++) {
      if (!add(millis, millis, false, new Outcome(rooms, false, millis + 1, true))) {
        throw new AssertionError("refused at " + millis);
      }
      if (millis % 20 == 0) {
        commit();
        log.clear();
      }
    }
    assertThat(IntStream.range(800_000, 1_400_000).filter(millis -> millis % 97 == 0))
        .allMatch(millis -> receipts.find(id(millis), 1_400_000) != null);
  }
}
