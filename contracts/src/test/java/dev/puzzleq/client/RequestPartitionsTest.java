package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.junit.jupiter.api.Test;

class RequestPartitionsTest {
  private static final List<byte[]> KEYS =
      IntStream.range(0, 100).mapToObj(i -> "k".repeat(i).getBytes(UTF_8)).toList();

  private final RequestPartitions partitions = new RequestPartitions();

  private static List<PartitionInfo> topicOf(int count) {
    var leader = new Node(1, "localhost", 0);
    return IntStream.range(0, count)
        .mapToObj(i -> new PartitionInfo("t", i, leader, new Node[0], new Node[0]))
        .toList();
  }

  private List<Integer> chosenAmong(int count) {
    return KEYS.stream().map(key -> partitions.of(key, topicOf(count))).toList();
  }

  private static List<Integer> kafkasAmong(int count) {
    return KEYS.stream().map(key -> BuiltInPartitioner.partitionForKey(key, count)).toList();
  }

  @Test
  void keysStayWhereKafkaPutsThemWhenPartitionsAreAdded() {
    assertThat(Stream.of(6, 8, 12).map(this::chosenAmong)).containsOnly(kafkasAmong(6));
  }

  @Test
  void keysMoveToATopicThatIsMadeAnewWithFewerPartitionsAndThenStay() {
    assertThat(chosenAmong(6)).isEqualTo(kafkasAmong(6));
    assertThat(Stream.of(3, 4, 6).map(this::chosenAmong)).containsOnly(kafkasAmong(3));
  }

  @Test
  void jobsWithNoKeyTakeAddedPartitionsToo() {
    assertThat(chosenAmong(2)).containsOnly(0, 1);
    assertThat(Stream.generate(() -> partitions.of(null, topicOf(4))).limit(4))
        .containsExactlyInAnyOrder(0, 1, 2, 3);
  }
}
