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
  private static final long ROOM_FOR_THREE = 360;
  private static final Outcome EMPTY = new Outcome("{}".getBytes(UTF_8), false, 0, false);

  private Receipts receipts = new Receipts(ROOM_FOR_THREE, Long.MAX_VALUE, WINDOW);
  private final List<StateFormat.Bundle> log = new ArrayList<>();

  private static long id(Object name) {
    return Receipt.hash(new byte[1], name.toString().getBytes(UTF_8)).getLong();
  }

  /** Returns whether there was room. */
  private boolean add(Object name, long millis, boolean lasting, Outcome outcome) {
    var receipt = new Receipt(id(name), 0, millis, outcome);
    boolean room = receipts.makeRoomFor(receipt);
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

  private Receipts restored(long quota) {
    var restored = new Receipts(quota, Long.MAX_VALUE, WINDOW);
    log.forEach(restored::restore);
    restored.finishRestore(receipts.droppedToMillis(), receipts.newestMillis());
    return restored;
  }

  private Receipts restored() {
    return restored(Long.MAX_VALUE);
  }

  @Test
  void anIdDependsOnWhereTheKeyEnds() {
    assertThat(Receipt.hash("ab".getBytes(UTF_8), "c".getBytes(UTF_8)))
        .isNotEqualTo(Receipt.hash("a".getBytes(UTF_8), "bc".getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({"false, 6000", "true, 86405000"})
  void aReceiptCountsUpToTheEndOfItsLife(boolean lasting, long end) {
    addAndCommit("a", 5000, lasting);
    assertThat(receipts.find(id("a"), end)).isNotNull();
    assertThat(receipts.find(id("a"), end + 1)).isNull();
  }

  @Test
  void aReceiptStaysUntilItsRoomIsNeededAndOnlyThenCastsDoubtOnItsWindow() {
    addAndCommit("a", 5000, false);
    List.of("b", "c").forEach(name -> addAndCommit(name, 1_000_000, false));
    assertThat(receipts.find(id("a"), 6000)).isNotNull();
    assertThat(receipts.mayHaveDropped(0)).isFalse();

    addAndCommit("d", 1_000_000, false);
    assertThat(receipts.find(id("a"), 6000)).isNull();
    assertThat(receipts.mayHaveDropped(6000)).isTrue();
    assertThat(receipts.mayHaveDropped(6001)).isFalse();
  }

  @Test
  void aRestoreUnderASmallerQuotaForgetsOnlyWhatIsPastItsWindow() {
    receipts = new Receipts(1 << 20, Long.MAX_VALUE, WINDOW);
    IntStream.range(0, 100).forEach(i -> addAndCommit(i, i * 100L, false));
    Receipts smaller = restored(1);
    assertThat(smaller.count()).isEqualTo(11);
    assertThat(smaller.find(id(89), 9900)).isNotNull();
    assertThat(smaller.mayHaveDropped(9800)).isTrue();
    assertThat(smaller.mayHaveDropped(9900)).isFalse();
  }

  @Test
  void aQuotaAboveTheHeapsShareFillsOnlyWithRecentReceipts() {
    receipts = new Receipts(1 << 20, ROOM_FOR_THREE, WINDOW);
    IntStream.range(0, 100).forEach(i -> assertThat(addAndCommit(i, i * 100L, false)).isTrue());
    assertThat(receipts.count()).isEqualTo(21);
  }

  @Test
  void whatWasDroppedUnderAShorterWindowCastsNoDoubtOnLaterJobs() {
    receipts = new Receipts(1 << 20, Long.MAX_VALUE, Duration.ofHours(24));
    receipts.finishRestore(5000, 8000);
    assertThat(receipts.mayHaveDropped(8000)).isFalse();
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
    receipts = new Receipts(2 * ROOM_FOR_THREE, Long.MAX_VALUE, WINDOW);
    addAndCommit("lasting", 0, true);
    IntStream.range(1, 20).forEach(i -> assertThat(addAndCommit(i, i * 2000L, false)).isTrue());
    assertThat(receipts.find(id("lasting"), 40_000)).isNotNull();

    IntStream.range(20, 26).forEach(i -> assertThat(addAndCommit(i, 50_000, false)).isTrue());
    assertThat(receipts.find(id("lasting"), 50_000)).isNull();
  }

  @Test
  void rollingBackUndoesAdditionsAndDrops() {
    List.of("old", "b", "c").forEach(name -> addAndCommit(name, 0, false));
    add("new", 2000, false, EMPTY);
    assertThat(receipts.find(id("old"), 0)).isNull();
    receipts.rollBack();

    assertThat(receipts.find(id("old"), 0)).isNotNull();
    assertThat(receipts.find(id("new"), 2000)).isNull();
    assertThat(receipts.mayHaveDropped(0)).isFalse();
    assertThat(receipts.changedBytes()).isZero();
  }

  @Test
  void aRollbackDoesNotIndexTheOtherReceiptsAgain() {
    receipts = new Receipts(1 << 30, Long.MAX_VALUE, WINDOW);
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
    receipts = new Receipts(1 << 20, Long.MAX_VALUE, WINDOW);
    add("a", 500, false, EMPTY);
    addAndCommit("b", 0, false);
    assertThat(log).hasSize(1);

    assertThat(receipts.find(id("a"), 1500)).isNotNull();
    assertThat(receipts.find(id("b"), 1500)).isNull();
    assertThat(receipts.usedShare(1500)).isPositive();
    assertThat(receipts.usedShare(1501)).isZero();
  }

  @Test
  void aBundleFitsTheTopicsRecords() {
    receipts = new Receipts(1 << 20, Long.MAX_VALUE, WINDOW);
    for (int i = 0; i < 100; i++) {
      receipts.add(
          new Receipt(id(i), 0, 0, new Outcome(new byte[64], false, 0, false)), false, 1000);
    }
    commit();
    assertThat(log).hasSize(15).allMatch(record -> record.bytes().get().length <= 744);
    assertThat(restored().count()).isEqualTo(100);
  }

  @Test
  void aKeyUsedAgainAfterItsWindowKeepsItsNewReceipt() {
    addAndCommit("first", 0, false);
    addAndCommit("a", 100, false);
    addAndCommit("b", 100, false);
    addAndCommit("a", 1200, false); // it takes number 0, and so is restored before the old one
    assertThat(restored().find(id("a"), 1000).timeMillis()).isEqualTo(1200);
    addAndCommit("c", 1200, false);
    assertThat(receipts.find(id("a"), 2000)).isNotNull();
  }

  /** The quota is a home's default in a heap of 512 MB, of which the serial collector keeps 17. */
  @Test
  void aThousandChangesASecondFitWindowAfterWindow() {
    receipts = new Receipts((495L << 20) / 3 / 6, Long.MAX_VALUE, Duration.ofMinutes(10));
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
