package dev.puzzleq.runtime.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.Topics;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadIdsTest {
  @ParameterizedTest
  @CsvSource({
    "'', 0.3.0, host-a",
    "'', dev, puzzleq_1_puzzleq-x-1",
    "puzzleq_prod-, 0.3.0, host_a",
    "puzzleq_host-b_eu-, 1.0.0-SNAPSHOT, host-a",
    "puzzleq_2-, 0.3.0, host-a",
    "puzzleq_dev_eu-, 0.3.0, host-a"
  })
  void aMemberIsKnownByItsOwnNameWhateverClientIdTheOperatorGave(
      String given, String version, String worker) {
    var ids = new ThreadIds(new Topics("p"), worker, version, "ninja-slow", 3);
    var member = new Group.Member("id", given + ids.consumerClientId(), Set.of());
    assertThat(ThreadIds.of(ids.topics(), member)).contains(ids);
  }
}
