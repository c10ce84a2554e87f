package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.state.StateFormat;
import dev.puzzleq.runtime.state.Store;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyScanTest {
  private static final List<TopicPartition> PARTITIONS =
      List.of(new TopicPartition("state", 0), new TopicPartition("state", 1));
  private static final long ALL_AT_ONCE = Long.MAX_VALUE;
  private static final long A_FEW_KEYS = 1000;

  private final List<List<ConsumerRecord<byte[], byte[]>>> logs =
      List.of(new ArrayList<>(), new ArrayList<>());
  private final List<Store> homes = List.of(new Store(header -> 0, 0), new Store(header -> 0, 0));
  private int readings;

  private final MockConsumer<byte[], byte[]> reader =
      new MockConsumer<>("earliest") {
        @Override
        public synchronized void seekToBeginning(Collection<TopicPartition> assigned) {
          TopicPartition partition = assigned.iterator().next();
          readings++;
          seek(partition, 0);
          updateEndOffsets(Map.of(partition, end(partition)));
          logs.get(partition.partition()).forEach(this::addRecord);
        }
      };

  @ParameterizedTest
  @ValueSource(longs = {1, A_FEW_KEYS, ALL_AT_ONCE})
  void givesEachLiveKeyOnceWhateverTheHeap(long heapBytes) {
    var random = new Random(1);
    List<TreeMap<String, String>> live = List.of(new TreeMap<>(), new TreeMap<>());
    for (int step = 0; step < 400; step++) {
      int key = random.nextInt(10, 60);
      String value = random.nextInt(3) == 0 ? null : "v" + step;
      write(key % 2, "k" + key, 0, value);
      write(key % 2, "k" + key, 1, value);
      commit(key % 2, step);
      live.get(key % 2)
          .compute("k" + key, (name, old) -> value == null ? null : name + "=" + value + value);
    }

    KeyScan scan = scan(heapBytes);

    assertThat(keys(scan))
        .containsExactlyElementsOf(live.stream().flatMap(it -> it.values().stream()).toList());
    assertThat(scan.damaged).isEmpty();
    assertThat(scan.versionFloor).isEqualTo(399);
    assertThat(readings == 2).as("each home is read once").isEqualTo(heapBytes == ALL_AT_ONCE);
  }

  @ParameterizedTest
  @ValueSource(longs = {A_FEW_KEYS, ALL_AT_ONCE})
  void aLostRecordIsNoticedAndTheRestIsGiven(long heapBytes) {
    IntStream.range(10, 30).forEach(key -> write(1, "k" + key, 0, "v"));
    commit(1, 0);
    logs.get(1).remove(7);

    KeyScan scan = scan(heapBytes);

    assertThat(keys(scan)).hasSize(19).doesNotContain("k17=v");
    assertThat(scan.damaged).containsExactly(1);
  }

  @Test
  void aHomeThatChangesBetweenItsRangesIsNotCalledDamaged() {
    IntStream.range(10, 30).forEach(key -> write(0, "k" + key, 0, "v"));
    commit(0, 0);
    KeyScan scan = scan(A_FEW_KEYS);

    List<String> keys =
        keys(
            scan,
            name -> {
              if (name.equals("k10")) {
                write(0, "k10", 0, null);
                write(0, "k29", 0, "new");
                commit(0, 0);
              }
            });

    assertThat(keys).hasSize(20).endsWith("k29=new");
    assertThat(scan.damaged).isEmpty();
  }

  @Test
  void aKeyThatItsPuzzleCannotReadIsLeftOutAndCountsAsDamage() {
    List.of("a", "b", "c").forEach(name -> write(0, name, 0, "v"));
    commit(0, 0);
    KeyScan scan = scan(ALL_AT_ONCE);

    List<String> keys =
        keys(
            scan,
            name -> {
              if (name.equals("b")) {
                throw new Rejection(ErrorCode.NOT_FOUND, "it has no header");
              }
            });

    assertThat(keys).containsExactly("a=v", "c=v");
    assertThat(scan.damaged).containsExactly(0);
  }

  @Test
  void aKeyThatACopyHasSpreadOverPartitionsComesWhole() {
    write(0, "k", 1, "tile");
    write(1, "k", 0, "header");

    assertThat(keys(scan(ALL_AT_ONCE))).containsExactly("k=headertile");
  }

  private KeyScan scan(long heapBytes) {
    return new KeyScan(reader, this::end, Duration.ofSeconds(30), heapBytes);
  }

  private static List<String> keys(KeyScan scan) {
    return keys(scan, name -> {});
  }

  private static List<String> keys(KeyScan scan, java.util.function.Consumer<String> atEach) {
    var keys = new ArrayList<String>();
    scan.forEach(
        PARTITIONS,
        key -> {
          atEach.accept(Report.text(key.name()));
          keys.add(
              Report.text(key.name())
                  + "="
                  + Report.text(key.entries().get(0))
                  + Report.text(key.entries().get(1)));
        });
    return keys;
  }

  private long end(TopicPartition partition) {
    var log = logs.get(partition.partition());
    return log.isEmpty() ? 0 : log.get(log.size() - 1).offset() + 1;
  }

  private void write(int home, String name, int index, String value) {
    var key =
        ByteBuffer.allocate(name.length() + 5).put((byte) 'E').putShort((short) name.length());
    key.put(name.getBytes(UTF_8)).putShort((short) index);
    var record =
        append(home, key.array(), value == null ? null : ("\u0001" + value).getBytes(UTF_8));
    homes.get(home).restore((StateFormat.Entry) StateFormat.read(record));
  }

  private void commit(int home, long versionFloor) {
    var position = ByteBuffer.allocate(57).put((byte) 4).putLong(25, homes.get(home).checksum());
    append(
        home,
        ByteBuffer.allocate(5).put((byte) 'P').putInt(home).array(),
        position.putLong(49, versionFloor).array());
  }

  private ConsumerRecord<byte[], byte[]> append(int home, byte[] key, byte[] value) {
    var record = new ConsumerRecord<>("state", home, end(PARTITIONS.get(home)), key, value);
    logs.get(home).add(record);
    return record;
  }
}
