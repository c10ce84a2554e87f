package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.Entries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

class StoreTest {
  private static final int ANY_SIZE = TopicInfo.MAX_RECORD_BYTES;

  /** A header's first byte reserves that many thousand bytes. */
  private static Store store(long quota) {
    return new Store(header -> header[0] * 1000L, quota);
  }

  private Store store = store(10_000);

  private static byte[] bytes(int... values) {
    var bytes = new byte[values.length];
    IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) values[i]);
    return bytes;
  }

  /** Returns whether the quota had room. */
  private boolean change(String key, java.util.function.Consumer<Entries> job) {
    Staged staged = store.stage(key.getBytes(UTF_8));
    job.accept(staged);
    return staged.keep(ANY_SIZE, 0);
  }

  private static byte[] get(Store store, String key, int index) {
    return store.stage(key.getBytes(UTF_8)).get(index);
  }

  private List<StateFormat.Entry> commit() {
    var written = new ArrayList<StateFormat.Entry>();
    store.writeChanges(
        (key, value) ->
            written.add(
                (StateFormat.Entry)
                    StateFormat.read(new ConsumerRecord<>("state", 0, 0, key, value))));
    store.commit();
    return written;
  }

  @Test
  void aJobsWritesAreUnseenUntilTheyAreKept() {
    Staged staged = store.stage("a".getBytes(UTF_8));
    staged.put(1, bytes(7));
    assertThat(staged.get(1)).containsExactly(7);
    assertThat(get(store, "a", 1)).isNull();
    assertThat(store.keys()).isZero();
  }

  @Test
  void bytesThatAreSetAreUndoneByAFailedJobAndByAFailedBatch() {
    change("a", entries -> entries.put(1, bytes(0, 0)));
    commit();
    change("a", entries -> entries.set(1, 0, (byte) 1));
    change("a", entries -> entries.memo(1));

    Staged failing = store.stage(bytes('a'));
    failing.set(1, 1, (byte) 2);
    failing.set(1, 1, (byte) 3);
    failing.memo(3);
    assertThat(failing.get(1)).containsExactly(1, 3);
    failing.discard();
    assertThat(get(store, "a", 1)).containsExactly(1, 0);
    assertThat(store.stage(bytes('a')).memo()).isEqualTo(1);

    store.rollBack();
    assertThat(get(store, "a", 1)).containsExactly(0, 0);
  }

  @Test
  void bytesThatAreSetAreWrittenInEachBatchAndForgetTheMemo() {
    change("a", entries -> entries.put(1, bytes(0, 0)));
    for (int batch = 1; batch <= 2; batch++) {
      byte value = (byte) batch;
      change("a", entries -> entries.set(1, 0, value));
      change("a", entries -> entries.memo(7));
      change("a", entries -> entries.set(1, 1, value));
      assertThat(store.stage(bytes('a')).memo()).isNull();
      assertThat(commit())
          .containsExactly(
              new StateFormat.Entry(
                  Bytes.wrap(bytes('a')), 1, 1 + 2 * batch, Bytes.wrap(bytes(value, value))));
    }
  }

  @Test
  void aBatchWritesEachChangedEntryOnce() {
    change("a", entries -> entries.put(1, bytes(1)));
    change("a", entries -> entries.put(2, bytes(2)));
    commit();
    change("a", entries -> entries.put(2, bytes(3)));
    change("a", entries -> entries.put(2, bytes(4)));
    assertThat(commit())
        .containsExactly(new StateFormat.Entry(Bytes.wrap(bytes('a')), 2, 4, Bytes.wrap(bytes(4))));
    assertThat(commit()).isEmpty();
  }

  @Test
  void aKeyThatIsMadeAndClearedInOneBatchWritesNothing() {
    change("a", entries -> entries.put(0, bytes(1)));
    change("a", Entries::clear);
    assertThat(commit()).isEmpty();
    assertThat(store.keys()).isZero();
    assertThat(store.usedBytes()).isZero();
  }

  @Test
  void rollingBackRestoresEntriesKeysAndChargesAndForgetsMemos() {
    change("kept", entries -> entries.put(0, bytes(2)));
    change("cleared", entries -> entries.put(0, bytes(3)));
    commit();
    long used = store.usedBytes();
    change("kept", entries -> entries.put(1, bytes(9)));
    change("kept", entries -> entries.memo(9));
    change("cleared", Entries::clear);
    change("new", entries -> entries.put(0, bytes(4)));
    store.rollBack();
    assertThat(get(store, "kept", 1)).isNull();
    assertThat(get(store, "cleared", 0)).containsExactly(3);
    assertThat(store.keys()).isEqualTo(2);
    assertThat(store.usedBytes()).isEqualTo(used);
    assertThat(store.stage("kept".getBytes(UTF_8)).memo()).isNull();
    assertThat(commit()).isEmpty();
  }

  @Test
  void aMemoLastsOnlyAsLongAsTheEntriesThatItDescribes() {
    byte[] key = bytes('a');
    change("a", entries -> entries.put(0, bytes(1)));
    store.stage(key).memo(1);
    Staged failing = store.stage(key);
    failing.put(1, bytes(2));
    failing.memo(2);
    assertThat(store.stage(key).memo()).isEqualTo(1);
    change("a", entries -> entries.put(1, bytes(3)));
    assertThat(store.stage(key).memo()).isNull();
    store.stage(key).memo(3);
    commit().forEach(store::restore);
    assertThat(store.stage(key).memo()).isNull();
  }

  @Test
  void theQuotaRefusesGrowthWhetherReservedOrRealButNeverShrinking() {
    change("a", entries -> entries.put(0, bytes(9)));
    assertThat(change("b", entries -> entries.put(0, bytes(1)))).isFalse();
    assertThat(change("b", entries -> entries.put(3, new byte[1000]))).isFalse();
    assertThat(store.keys()).isEqualTo(1);
    change("a", Entries::clear);
    change("b", entries -> entries.put(0, bytes(9)));
    assertThat(store.usedShare()).isBetween(0.9, 1.0);
  }

  @Test
  void aRestoreTakesEntriesInAnyOrderAndOverTheQuota() {
    change("a", entries -> entries.put(0, bytes(5)));
    change("a", entries -> entries.put(4, bytes(6)));
    change("gone", entries -> entries.put(0, bytes(1)));
    List<StateFormat.Entry> log = commit();
    Collections.reverse(log);
    change("gone", Entries::clear);
    log.addAll(commit());
    Store small = store(1);
    log.forEach(small::restore);
    small.finishRestore(0);
    assertThat(small.keys()).isEqualTo(1);
    assertThat(get(small, "a", 4)).containsExactly(6);
    assertThat(small.usedBytes()).isEqualTo(store.usedBytes());
    assertThat(small.checksum()).isEqualTo(store.checksum()).isNotZero();
  }

  @Test
  void theHeapThatIsHeldIsTheSameHoweverTheEntriesCameAndWent() {
    change("a".repeat(1000), entries -> entries.put(1, bytes(1, 2, 3)));
    change("b", entries -> entries.put(1, bytes(4)));
    List<StateFormat.Entry> log = commit();
    var restored = new Store(header -> 0, Long.MAX_VALUE);
    log.forEach(restored::restore);
    restored.finishRestore(0);
    assertThat(restored.heldBytes()).isGreaterThan(1000).isEqualTo(store.heldBytes());

    store = restored;
    change("a".repeat(1000), Entries::clear);
    change("b", Entries::clear);
    commit();
    assertThat(store.heldBytes()).isZero();
  }
}
