package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFormatTest {
  private static final Receipt RECEIPT =
      new Receipt(new Receipt.Id(1, 2), 3, 4, "{}".getBytes(UTF_8));
  private static final HexFormat HEX = HexFormat.of();

  private static StateFormat.Stored read(byte[] key, byte[] value) {
    return StateFormat.read(new ConsumerRecord<>("state", 2, 41, key, value));
  }

  @Test
  void anEntryHasTheDocumentedBytesUpToTheLastIndex() {
    byte[] key = StateFormat.entryKey("ab".getBytes(UTF_8), Entries.LAST_INDEX);
    byte[] value = StateFormat.entryValue(new byte[] {9});
    assertThat(HEX.formatHex(key) + " " + HEX.formatHex(value)).isEqualTo("4500026162ffff 0109");
    var name = Bytes.wrap("ab".getBytes(UTF_8));
    assertThat(read(key, value))
        .isEqualTo(new StateFormat.Entry(name, 65_535, Bytes.wrap(new byte[] {9})));
    assertThat(read(key, null)).isEqualTo(new StateFormat.Entry(name, 65_535, null));
  }

  @Test
  void positionsAndLayoutsReadBack() {
    Uuid id = Uuid.randomUuid();
    assertThat(read(StateFormat.positionKey(7), StateFormat.positionValue(id, 1L << 40)))
        .isEqualTo(new StateFormat.Position(7, id, 1L << 40));
    assertThat(read(StateFormat.layoutKey(), StateFormat.layoutValue(6)))
        .isEqualTo(new StateFormat.Layout(6));
  }

  @Test
  void aBundleHasTheDocumentedBytesAndVersion3() {
    var receipts = List.of(RECEIPT, new Receipt(new Receipt.Id(5, 6), 7, 8, new byte[] {9}));
    byte[] key = StateFormat.bundleKey(5);
    byte[] value = StateFormat.bundleValue(receipts);
    assertThat(HEX.formatHex(key)).isEqualTo("5200000005");
    assertThat(HEX.formatHex(value))
        .isEqualTo("03" + fields(1, 2, 3, 4) + "000000027b7d" + fields(5, 6, 7, 8) + "0000000109");
    assertThat(read(key, value))
        .usingRecursiveComparison()
        .isEqualTo(new StateFormat.Bundle(5, receipts));
  }

  @Test
  void aVersion2ReceiptIsABundleOfOne() {
    assertThat(read(HEX.parseHex("5200000005"), HEX.parseHex("02" + fields(1, 2, 3, 4) + "7b7d")))
        .usingRecursiveComparison()
        .isEqualTo(new StateFormat.Bundle(5, List.of(RECEIPT)));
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
    "450001610000, 04, has state format version 4"
  })
  void anythingElseIsRefusedWithItsPlace(String key, String value, String why) {
    assertThatThrownBy(() -> read(HEX.parseHex(key), HEX.parseHex(value)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("offset 41 of state-2 " + why);
  }
}
