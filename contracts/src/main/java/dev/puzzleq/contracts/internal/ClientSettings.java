package dev.puzzleq.contracts.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** Users' Kafka client properties, merged with the ones that the guarantees rest on. */
public final class ClientSettings {
  private static final Map<String, String> FIXED =
      Map.of(
          "isolation.level", "read_committed",
          "enable.auto.commit", "false",
          "enable.idempotence", "true",
          "acks", "all",
          "auto.offset.reset", "none",
          "allow.auto.create.topics", "false",
          "group.protocol", "classic",
          "partitioner.ignore.keys", "false",
          "transaction.two.phase.commit.enable", "false");
  private static final Set<String> RESERVED =
      Set.of(
          "group.id",
          "group.instance.id",
          "transactional.id",
          "partitioner.class",
          "interceptor.classes",
          "key.serializer",
          "value.serializer",
          "key.deserializer",
          "value.deserializer");

  private final Map<String, String> given;

  /** Refuses a property that would break a guarantee, and names it in the error. */
  public ClientSettings(Map<String, String> given) {
    this.given = Map.copyOf(given);
    given.forEach(ClientSettings::check);
  }

  public String bootstrapServers() {
    return given.getOrDefault("bootstrap.servers", "");
  }

  /** A whole-number property as the user gave it, or else the default. */
  public int number(String name, int otherwise) {
    try {
      return Integer.parseInt(given.getOrDefault(name, String.valueOf(otherwise)).strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "the client property " + name + " must be a whole number", e);
    }
  }

  /** For an admin client whose calls give up after the timeout. */
  public Map<String, Object> admin(Duration timeout) {
    Map<String, Object> config =
        merge(Map.of("retry.backoff.ms", 20), AdminClientConfig.configNames());
    config.put("default.api.timeout.ms", (int) timeout.toMillis());
    config.put(
        "request.timeout.ms",
        (int) Math.min(timeout.toMillis(), number("request.timeout.ms", 30_000)));
    return config;
  }

  public Map<String, Object> consumer(Map<String, ?> defaults) {
    return merge(defaults, ConsumerConfig.configNames());
  }

  public Map<String, Object> producer(Map<String, ?> defaults) {
    return merge(defaults, ProducerConfig.configNames());
  }

  private Map<String, Object> merge(Map<String, ?> defaults, Set<String> known) {
    var merged = new HashMap<String, Object>(defaults);
    merged.putIfAbsent("enable.metrics.push", false);
    merged.putAll(given);
    FIXED.forEach(
        (name, value) -> {
          if (known.contains(name)) {
            merged.put(name, value);
          }
        });
    return merged;
  }

  private static void check(String name, String value) {
    if (name.equals("sasl.jaas.config")) {
      checkJaas(value);
    }
    String fixed = FIXED.get(name);
    boolean same =
        value.strip().equalsIgnoreCase(fixed)
            || (name.equals("acks") && value.strip().equals("-1"));
    if (RESERVED.contains(name) || (fixed != null && !same)) {
      throw new IllegalArgumentException(
          "the client property "
              + name
              + " would break exactly-once delivery; remove it"
              + (fixed == null ? "" : " (it is always " + fixed + ")"));
    }
  }

  /** Hides Kafka's own error message, which quotes the faulty text and so can show a password. */
  private static void checkJaas(String value) {
    try {
      JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(value)));
    } catch (IllegalArgumentException | KafkaException e) {
      throw new IllegalArgumentException(
          "sasl.jaas.config must read: LoginModuleClass required name=\"value\" ...;");
    }
  }
}
