import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.requestreply.ReplyingKafkaTemplate;
import org.springframework.kafka.support.serializer.JacksonJsonDeserializer;
import org.springframework.kafka.support.serializer.JacksonJsonSerializer;

/** Rolls a die with spring-kafka 4 and jackson-databind 3, and nothing of puzzleq's. */
public class SpringClient {
  public record Roll(String route) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Reply(String status, Map<String, Object> result, Map<String, Object> error) {}

  public static void main(String[] args) {
    String server =
        args.length > 0
            ? args[0]
            : System.getenv().getOrDefault("PUZZLEQ_BOOTSTRAP_SERVER", "localhost:9092");
    var producers =
        new DefaultKafkaProducerFactory<>(
            Map.of("bootstrap.servers", server),
            new StringSerializer(),
            new JacksonJsonSerializer<Roll>());
    var consumers =
        new DefaultKafkaConsumerFactory<String, Reply>(
            Map.ofEntries(
                Map.entry("bootstrap.servers", server),
                Map.entry("group.id", "puzzles.callers." + UUID.randomUUID()),
                Map.entry("isolation.level", "read_committed"),
                Map.entry("auto.offset.reset", "earliest"),
                Map.entry("key.deserializer", StringDeserializer.class),
                Map.entry("value.deserializer", JacksonJsonDeserializer.class),
                // Replies have no __TypeId__ header to say what to read them as.
                Map.entry("spring.json.value.default.type", Reply.class)));
    var replies = new ContainerProperties("puzzles.dice.responses");
    var template =
        new ReplyingKafkaTemplate<>(
            producers, new KafkaMessageListenerContainer<>(consumers, replies));
    template.setSharedReplyTopic(true);
    // Spring's default of 5 s ends before another worker can take over from one that died.
    template.setDefaultReplyTimeout(Duration.ofSeconds(30));
    template.start();
    try {
      var job = new ProducerRecord<String, Roll>("puzzles.dice.requests", new Roll("3X-Y"));
      System.out.println(template.sendAndReceive(job).join().value());
    } finally {
      template.stop();
      template.destroy();
      producers.destroy();
    }
  }
}
