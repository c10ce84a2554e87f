package dev.puzzleq.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Codecs unpack their native code into the temporary folder, which a container may not allow. */
class CodecsIT {
  private final Deployment kafka = new Deployment();
  @TempDir Path directory;

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @ParameterizedTest
  @CsvSource({"zstd,none", "snappy,none", "lz4,zstd"})
  void aWorkerThatCannotLoadOneSaysWhyAndExits(String ofJobs, String ofReplies) throws IOException {
    // Root may write to a read-only folder, but nobody can write below a file.
    Path unusable = Files.createFile(directory.resolve("file")).resolve("tmp");
    Path config = Files.writeString(directory.resolve("client"), "compression.type=" + ofReplies);
    kafka.createTopic(kafka.topics.requests("dice"), 1, Map.of());
    Failures.await(
        kafka
            .producer(Map.of("compression.type", ofJobs))
            .send(kafka.job("dice", 0, null, "{'route':'X'}")));

    String[] worker = kafka.arguments("worker", "--puzzles=dice", "--command-config=" + config);
    Program.Result result =
        kafka
            .closing(
                new Program(
                    Program.puzzleq(worker),
                    Map.of("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + unusable)))
            .finish();

    assertThat(result.status()).as(result.err()).isEqualTo(2);
    assertThat(result.err().lines()).last().asString().contains("native", unusable.toString());
    assertThat(kafka.lag("dice")).isEqualTo(1);
  }
}
