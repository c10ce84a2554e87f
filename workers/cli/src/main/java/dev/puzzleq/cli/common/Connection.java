package dev.puzzleq.cli.common;

import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.MissingTopicException;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.PartitionScan;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A command's connection to Kafka, made only after a broker has answered. */
public final class Connection {
  private final ClientOptions options;
  private final Admin admin;

  private Connection(ClientOptions options, Admin admin) {
    this.options = options;
    this.admin = admin;
  }

  /** Runs the work, and turns whatever Kafka or the client throws into an {@link Exit}. */
  public static <T> T use(ClientOptions options, Function<Connection, T> work) {
    ClientSettings settings = options.settings();
    options.topics();
    try {
      Admin admin = Admin.create(KafkaOptions.checked(() -> settings.admin(options.timeout())));
      try {
        var connection = new Connection(options, admin);
        connection.reach(settings);
        return work.apply(connection);
      } finally {
        admin.close(Duration.ZERO);
      }
    } catch (RuntimeException failure) {
      throw explain(failure);
    }
  }

  private void reach(ClientSettings settings) {
    try {
      patiently(() -> Failures.await(admin.describeCluster().nodes()));
    } catch (TimeoutException e) {
      throw new Exit(
          Exit.UNREACHABLE,
          "no Kafka answers at "
              + settings.bootstrapServers()
              + "; start one with `puzzleq dev`, use `submit --embedded`, or check --bootstrap-server and --command-config",
          e);
    }
  }

  public static RuntimeException explain(RuntimeException failure) {
    if (failure instanceof CompletionException
        && failure.getCause() instanceof RuntimeException cause) {
      return explain(cause);
    }
    if (failure instanceof JobFailedException) {
      return new Exit(Exit.FAILED, String.valueOf(failure.getMessage()), failure);
    }
    if (failure instanceof NoReplyException
        || failure instanceof MissingTopicException
        || failure instanceof RetriableException) {
      return new Exit(Exit.UNREACHABLE, String.valueOf(failure.getMessage()), failure);
    }
    if (failure instanceof KafkaException || failure instanceof CannotRun) {
      if (CannotRun.isUnresolvedHost(failure)) {
        return new Exit(
            Exit.UNREACHABLE,
            "no host in --bootstrap-server has an address; check its spelling",
            failure);
      }
      String said =
          CannotRun.finalCause(failure)
              .map(Throwable::getMessage)
              .orElseGet(() -> Failures.describe(failure));
      return new Exit(Exit.USAGE, said, failure);
    }
    return failure;
  }

  /** Runs a step again, up to the command's timeout, while the cluster is too busy for a login. */
  public <T> T patiently(Supplier<T> step) {
    long start = System.nanoTime();
    while (true) {
      try {
        return step.get();
      } catch (KafkaException e) {
        if (!Failures.pauseIfBusyLogin(e)) {
          throw e;
        } else if (System.nanoTime() - start > options.timeout().toNanos()) {
          throw new Exit(Exit.UNREACHABLE, "Kafka takes no login: " + Failures.describe(e), e);
        }
      }
    }
  }

  public Admin admin() {
    return admin;
  }

  public AdminCluster cluster() {
    return new AdminCluster(admin);
  }

  public Topics topics() {
    return options.topics();
  }

  /** A builder with the command's options applied. */
  public PuzzleClient.Builder client() {
    return options.client().timeout(options.timeout());
  }

  /** A consumer in no group, which polls so many records at a time. */
  public KafkaConsumer<byte[], byte[]> reader(String isolationLevel, int recordsAtOnce) {
    var defaults = new HashMap<String, Object>();
    defaults.put("max.poll.records", recordsAtOnce);
    defaults.put("fetch.max.wait.ms", 10);
    defaults.put("default.api.timeout.ms", (int) options.timeout().toMillis());
    Map<String, Object> config = options.settings().consumer(defaults);
    config.put("isolation.level", isolationLevel);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
      @Override
      public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        return patiently(() -> super.poll(timeout));
      }

      @Override
      public long position(TopicPartition partition) {
        return patiently(() -> super.position(partition));
      }
    };
  }

  /**
   * Reads all that is committed on a topic now, so many records at a time. A missing topic is
   * empty.
   */
  public void scan(
      String topic, int recordsAtOnce, Consumer<ConsumerRecord<byte[], byte[]>> visit) {
    try (var reader = reader("read_committed", recordsAtOnce)) {
      List<TopicPartition> partitions =
          patiently(() -> reader.partitionsFor(topic)).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      patiently(() -> reader.endOffsets(partitions))
          .forEach(
              (partition, end) ->
                  new PartitionScan(reader, partition, 0, end, options.timeout()).forEach(visit));
    }
  }
}
