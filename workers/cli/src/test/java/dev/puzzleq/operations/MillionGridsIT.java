package dev.puzzleq.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Program;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Program} gives each command a heap of 256 MB. */
@Tag("slow")
class MillionGridsIT {
  private static final int GRIDS = 1_000_000;

  @Test
  void areListedAndExportedWithProgressOnATerminal(@TempDir Path directory) throws Exception {
    try (var kafka = new Deployment()) {
      store(kafka);

      Program.Result listing = kafka.run("", "grids");
      assertThat(listing.err()).isEmpty();
      assertThat(listing.out().lines().count()).isEqualTo(GRIDS + 1);

      Path export = directory.resolve("export.jsonl");
      String command =
          Program.puzzleq(kafka.arguments("grids", "--export")).stream()
              .collect(Collectors.joining("' '", "'", "' > '" + export + "'"));
      Program.Result terminal = Program.run("", List.of("script", "-qec", command, "/dev/null"));
      assertThat(terminal.status()).as(terminal.out()).isZero();
      assertThat(terminal.out()).containsPattern("reading +\\d+%");
      try (var jobs = Files.lines(export)) {
        assertThat(jobs.count()).isEqualTo(GRIDS + 3);
      }
    }
  }

  /** Each grid has n = 64 and one floor cell, so its tiles alone would fill the heap twice. */
  @SuppressWarnings("FutureReturnValueIgnored") // a record that is lost shows in the counts
  private static void store(Deployment kafka) {
    String state =
        kafka.createTopic(kafka.topics.state("wallgrid"), 6, Map.of("cleanup.policy", "compact"));
    Producer<byte[], byte[]> producer =
        kafka.producer(Map.of("linger.ms", 20, "batch.size", 1 << 18, "compression.type", "lz4"));
    byte[][] values = {{1, 0, 0, 0, 64}, ByteBuffer.allocate(513).put((byte) 1).array()};
    values[1][100] = 8;
    for (int grid = 0; grid < GRIDS; grid++) {
      byte[] name = ("grid" + grid).getBytes(UTF_8);
      for (short index = 0; index < values.length; index++) {
        var key = ByteBuffer.allocate(name.length + 5).put((byte) 'E');
        key.putShort((short) name.length).put(name).putShort(index);
        producer.send(
            new ProducerRecord<>(
                state, Utils.toPositive(Utils.murmur2(name)) % 6, key.array(), values[index]));
      }
    }
    producer.flush();
  }
}
