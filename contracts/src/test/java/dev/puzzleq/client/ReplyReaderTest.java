package dev.puzzleq.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ReplyReaderTest {
  @Test
  void anErrorFailsTheCallsThatWait() {
    var error = new OutOfMemoryError("staged");
    var consumer = new MockConsumer<byte[], byte[]>("none");
    consumer.schedulePollTask(
        () -> {
          throw error;
        });
    var settings = new Calls.Settings(Duration.ofDays(1), 1, 1);
    var calls = new Calls(new CallsTest(), settings, puzzle -> task -> {}, () -> 0);
    var call = calls.send(new Outgoing("dice", null, new byte[1], CallOptions.NONE));

    try (var reader = new ReplyReader(consumer)) {
      reader.readFrom(new TopicPartition("replies", 0), 0);
      reader.start(calls);

      assertThat(call.handle((reply, failure) -> failure.getCause()))
          .succeedsWithin(Duration.ofMinutes(1))
          .isSameAs(error);
    }
  }
}
