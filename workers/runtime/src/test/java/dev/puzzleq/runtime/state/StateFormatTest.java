package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import java.util.HexFormat;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFormatTest {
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
  void aReceiptHasTheDocumentedBytesAndVersion2() {
    var receipt = new Receipt(new Receipt.Id(1, 2), 3, 4, "{}".getBytes(UTF_8));
    byte[] key = StateFormat.receiptKey(5);
    byte[] value = StateFormat.receiptValue(receipt);
    assertThat(HEX.formatHex(key)).isEqualTo("5200000005");
    assertThat(HEX.formatHex(value)).isEqualTo("02%016x%016x%016x%016x7b7d", 1, 2, 3, 4);
    assertThat(read(key, value))
        .usingRecursiveComparison()
        .isEqualTo(new StateFormat.NumberedReceipt(5, receipt));
  }

  @ParameterizedTest
  @CsvSource({
    "4500016100, 01, is not in state format", // an index cut short
    "45000161000000, 01, is not in state format", // a byte too many
    "450001610000, 02, is not in state format", // an entry with a receipt's version
    "5000000000, 0100, is not in state format", // a position cut short
    "58, 01, is not in state format",
    "'', '', is not in state format",
    "450001610000, 03, has state format version 3"
  })
  void anythingElseIsRefusedWithItsPlace(String key, String value, String why) {
    assertThatThrownBy(() -> read(HEX.parseHex(key), HEX.parseHex(value)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("offset 41 of state-2 " + why);
  }
}
