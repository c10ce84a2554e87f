package dev.puzzleq.cli.common;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.Exit;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach Kafka: the options of every command that does. */
public class KafkaOptions {
  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "Kafka brokers, separated by commas (default: localhost:9092).")
  @Nullable String bootstrapServer;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description = "Kafka client properties. $${env:NAME} is read from the environment.")
  @Nullable Path commandConfig;

  @Option(
      names = "--topic-prefix",
      paramLabel = "PREFIX",
      description = "Starts every topic, group and transactional id (default: puzzles).")
  String topicPrefix = Topics.DEFAULT_PREFIX;

  private @Nullable Map<String, String> fromFile;

  /** Points at a broker that this process has started. */
  public void useBroker(String address) {
    bootstrapServer = address;
  }

  public Topics topics() {
    return checked(() -> new Topics(topicPrefix));
  }

  public ClientSettings settings() {
    return checked(() -> new ClientSettings(properties()));
  }

  /** A builder with these options applied. */
  public PuzzleClient.Builder client() {
    return PuzzleClient.builder(settings().bootstrapServers())
        .properties(properties())
        .topicPrefix(topics().prefix());
  }

  public Map<String, String> properties() {
    if (fromFile == null) {
      fromFile = commandConfig == null ? Map.of() : ClientProperties.load(commandConfig);
    }
    var properties = new HashMap<>(fromFile);
    properties.merge(
        "bootstrap.servers",
        requireNonNullElse(bootstrapServer, "localhost:9092"),
        (inFile, option) -> bootstrapServer == null ? inFile : option);
    return properties;
  }

  /** Turns a refused setting into wrong usage. */
  public static <T> T checked(Supplier<T> setting) {
    try {
      return setting.get();
    } catch (IllegalArgumentException e) {
      throw new Exit(Exit.USAGE, String.valueOf(e.getMessage()), e);
    }
  }

  public static int within(String option, long value, int least, int most) {
    if (value < least || value > most) {
      throw new Exit(
          Exit.USAGE, option + " is " + value + "; it must be from " + least + " to " + most);
    }
    return (int) value;
  }
}
