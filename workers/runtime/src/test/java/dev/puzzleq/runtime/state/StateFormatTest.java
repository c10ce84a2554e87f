package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Outcome;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFormatTest {
  private static final Receipt RECEIPT =
      new Receipt(1, 1, 4, new Outcome("{}".getBytes(UTF_8), false, 0, false));
  private static final HexFormat HEX = HexFormat.of();

  private static StateFormat.Stored read(byte[] key, byte[] value) {
    return StateFormat.read(new ConsumerRecord<>("state", 2, 41, key, value));
  }

  @Test
  void anEntryHasTheDocumentedBytesUpToTheLastIndex() {
    byte[] key = StateFormat.entryKey("ab".getBytes(UTF_8), Entries.LAST_INDEX);
    byte[] value = StateFormat.entryValue(7, new byte[] {9});
    assertThat(HEX.formatHex(key) + " " + HEX.formatHex(value))
        .isEqualTo("4500026162ffff 04000000000000000709");
    var name = Bytes.wrap("ab".getBytes(UTF_8));
    assertThat(read(key, value))
        .isEqualTo(new StateFormat.Entry(name, 65_535, 7, Bytes.wrap(new byte[] {9})));
    assertThat(read(key, HEX.parseHex("0109")))
        .isEqualTo(new StateFormat.Entry(name, 65_535, 1, Bytes.wrap(new byte[] {9})));
    assertThat(read(key, null)).isEqualTo(new StateFormat.Entry(name, 65_535, 1, null));
  }

  @Test
  void positionsAndLayoutsReadBack() {
    for (var summary : Arrays.asList(null, new StateFormat.Summary(1, 2, 3, 4))) {
      var position = new StateFormat.Position(7, Uuid.randomUuid(), 1L << 40, summary, null);
      var record = StateFormat.record(position, new TopicPartition("state", 2), Uuid.ZERO_UUID);
      assertThat(read(record.key(), record.value())).isEqualTo(position);
    }
    assertThat(read(StateFormat.layoutKey(), StateFormat.layoutValue(6)))
        .isEqualTo(new StateFormat.Layout(6));
  }

  @Test
  void aBundleHasTheDocumentedBytes() {
    var receipts =
        List.of(RECEIPT, new Receipt(5, 6, 7, new Outcome(new byte[] {9}, false, 8, true)));
    byte[] key = StateFormat.bundleKey(5);
    byte[] value = Bundles.of(receipts, true);

    assertThat(HEX.formatHex(key)).isEqualTo("5200000005");
    assertThat(HEX.formatHex(value))
        .isEqualTo(
            "04 01 %016x %016x %08x 06 00 08 7b7d %016x %08x 00 10 06 09"
                .formatted(7, 1, 1, 5, 6)
                .replace(" ", ""));
    assertThat(read(key, value)).isEqualTo(new StateFormat.Bundle(5, Bytes.wrap(value)));
    assertThat(Bundles.read(value, any -> true)).usingRecursiveComparison().isEqualTo(receipts);
  }

  @ParameterizedTest
  @CsvSource({"02, 7b7d", "03, 000000027b7d"})
  void theReceiptsOfOlderVersionsAreReadAsLastingBundles(String version, String result) {
    byte[] value = HEX.parseHex(version + fields(1, 2L << 32, 3L << 32, 4) + result);
    assertThat(read(StateFormat.bundleKey(5), value))
        .isEqualTo(new StateFormat.Bundle(5, Bytes.wrap(Bundles.of(List.of(RECEIPT), true))));
  }

  @ParameterizedTest
  @CsvSource({"01, 00000000", "03, 7fffffff", "03, ffffffff", "03, 000000027b", "03, 000000017b7d"})
  void aBundleWithAWrongVersionOrLengthIsRefused(String version, String result) {
    byte[] value = HEX.parseHex(version + fields(1, 2, 3, 4) + result);
    assertThatThrownBy(() -> read(StateFormat.bundleKey(5), value)).isInstanceOf(CannotRun.class);
  }

  private static String fields(long high, long low, long hash, long time) {
    return "%016x%016x%016x%016x".formatted(high, low, hash, time);
  }

  @ParameterizedTest
  @CsvSource({
    "4500016100, 01, is not in state format", // an index cut short
    "45000161000000, 01, is not in state format", // a byte too many
    "450001610000, 02, is not in state format", // an entry with a receipt's version
    "5000000000, 0100, is not in state format", // a position cut short
    "58, 01, is not in state format",
    "'', '', is not in state format",
    "5200000005, 03, is not in state format", // a bundle with no receipt
    "5200000005, 04000000000000000001, is not in state format",
    "450001610000, 05, has state format version 5"
  })
  void anythingElseIsRefusedWithItsPlace(String key, String value, String why) {
    assertThatThrownBy(() -> read(HEX.parseHex(key), HEX.parseHex(value)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("offset 41 of state-2 " + why);
  }
}
