package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.internal.Message;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the operator's commands share: their options, a reader, and the choice of table or JSON. */
abstract class Inspection implements Runnable {
  @Option(
      names = "--json",
      fallbackValue = "true",
      description = "Print one JSON object, for scripts.")
  boolean json;

  @Mixin ClientOptions kafka = new ClientOptions();

  void print(Message asJson, Runnable asTables) {
    if (json) {
      Stdout.line(Report.json(asJson));
    } else {
      asTables.run();
    }
    Stdout.flush();
  }

  /** A consumer in no group, which polls so many records at a time. */
  Consumer<byte[], byte[]> reader(String isolationLevel, int recordsAtOnce) {
    var defaults = new HashMap<String, Object>();
    defaults.put("max.poll.records", recordsAtOnce);
    defaults.put("fetch.max.wait.ms", 10);
    defaults.put("default.api.timeout.ms", (int) kafka.timeout().toMillis());
    Map<String, Object> config = kafka.settings().consumer(defaults);
    config.put("isolation.level", isolationLevel);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }
}
