package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
  private static final Duration WINDOW = Duration.ofSeconds(1);
  private static final long ROOM_FOR_THREE = 600;

  private final Receipts receipts = new Receipts(ROOM_FOR_THREE, WINDOW);
  private final List<StateFormat.Bundle> log = new ArrayList<>();

  private static Receipt.Id id(String name) {
    return Receipt.Id.of(new byte[1], name.getBytes(UTF_8));
  }

  private void add(String name, long millis) {
    var receipt = new Receipt(id(name), 0, millis, new byte[2]);
    receipts.makeRoomFor(receipt, 1000);
    receipts.add(receipt);
  }

  private void commit() {
    receipts.writeChanges(
        (key, value) ->
            log.add(
                (StateFormat.Bundle)
                    StateFormat.read(new ConsumerRecord<>("state", 0, 0, key, value))));
    receipts.commit();
  }

  @Test
  void anIdDependsOnWhereTheKeyEnds() {
    assertThat(Receipt.Id.of("ab".getBytes(UTF_8), "c".getBytes(UTF_8)))
        .isNotEqualTo(Receipt.Id.of("a".getBytes(UTF_8), "bc".getBytes(UTF_8)));
  }

  @Test
  void aReceiptCountsUpToTheEndOfItsWindow() {
    add("a", 5000);
    receipts.expire(6000);
    assertThat(receipts.find(id("a"), 6000)).isNotNull();
    assertThat(receipts.find(id("a"), 6001)).isNull();
    receipts.expire(6001);
    assertThat(receipts.count()).isZero();
  }

  @Test
  void aFullQuotaRefusesRatherThanDropALiveReceipt() {
    List.of("a", "b", "c").forEach(name -> add(name, 0));
    assertThatThrownBy(() -> add("d", 500)).hasMessageContaining("--receipt-quota");
    assertThat(receipts.find(id("a"), 500)).isNotNull();
    assertThat(receipts.find(id("d"), 500)).isNull();
  }

  @Test
  void rollingBackUndoesAdditionsAndExpiries() {
    add("old", 0);
    commit();
    receipts.expire(2000);
    add("new", 2000);
    receipts.rollBack();
    assertThat(receipts.find(id("old"), 0)).isNotNull();
    assertThat(receipts.find(id("new"), 2000)).isNull();
    assertThat(receipts.changedBytes()).isZero();
  }

  @Test
  void numbersAreUsedAgainAndARestoreFindsTheLiveReceipts() {
    for (int second = 0; second < 50; second++) {
      receipts.expire(second * 1000L);
      add("job" + second, second * 1000L);
      commit();
    }
    assertThat(log).allMatch(record -> record.number() < 2);
    Receipts restored = restored();
    assertThat(restored.count()).isEqualTo(2);
    assertThat(restored.find(id("job48"), 49_000)).isNotNull();
  }

  @Test
  void theReceiptsOfABatchShareARecordThatLastsAsLongAsTheNewest() {
    add("a", 500);
    add("b", 0);
    commit();
    assertThat(log).singleElement().satisfies(only -> assertThat(only.receipts()).hasSize(2));
    receipts.expire(1500);
    assertThat(receipts.find(id("a"), 1500)).isNotNull();
    assertThat(receipts.find(id("b"), 1500)).isNull();
    receipts.expire(1501);
    commit();
    assertThat(restored().count()).isZero();
    assertThat(receipts.usedShare()).isZero();
  }

  @Test
  void aBundleFitsTheTopicsRecords() {
    var many = new Receipts(1 << 20, WINDOW);
    for (int i = 0; i < 100; i++) {
      var receipt = new Receipt(id("job" + i), 0, 0, new byte[64]);
      many.makeRoomFor(receipt, 1000);
      many.add(receipt);
    }
    var sizes = new ArrayList<Integer>();
    many.writeChanges((key, value) -> sizes.add(value.length - 1));
    assertThat(sizes).hasSize(15).allMatch(size -> size <= 700);
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(100 * 100);
  }

  @Test
  void aKeyUsedAgainAfterItsWindowKeepsItsNewReceipt() {
    add("first", 0);
    commit();
    add("a", 100);
    commit();
    receipts.expire(1050);
    add("a", 1200); // it takes number 0, and so is restored before the old one
    commit();
    assertThat(restored().find(id("a"), 2000)).isNotNull();
    receipts.expire(1200);
    assertThat(receipts.find(id("a"), 2000)).isNotNull();
  }

  private Receipts restored() {
    var restored = new Receipts(1, WINDOW);
    log.forEach(restored::restore);
    restored.finishRestore();
    return restored;
  }
}
