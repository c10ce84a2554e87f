package dev.puzzleq.benchmarks.peers;

import dev.puzzleq.contracts.Wallgrid;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.Stores;

/** Kafka Streams with {@code exactly_once_v2}. */
final class StreamsPeer {
  static final String STORE = "state";

  enum Tuning {
    DEFAULT,
    /** Large polls and batches, lz4, and the in-memory store. */
    TUNED,
    /** As TUNED, with the default store. */
    ROCKSDB,
    /** As TUNED, and tally also keeps versions and writes events, as it does on puzzleq. */
    WITH_EVENTS,
    /** Commits as soon as it can. */
    QUICK
  }

  private StreamsPeer() {}

  static Runnable start(Peer peer, Tuning tuning) {
    var builder = new StreamsBuilder();
    KStream<String, byte[]> jobs =
        builder.stream(peer.requests(), Consumed.with(Serdes.String(), Serdes.ByteArray()));
    KStream<String, byte[]> replies;
    boolean isTally = peer.puzzle().equals(TallyProcessor.PUZZLE);
    if (isTally || peer.puzzle().equals(Wallgrid.PUZZLE)) {
      var store =
          tuning == Tuning.TUNED || tuning == Tuning.WITH_EVENTS
              ? Stores.inMemoryKeyValueStore(STORE)
              : Stores.persistentKeyValueStore(STORE);
      builder.addStateStore(
          Stores.keyValueStoreBuilder(store, Serdes.String(), Serdes.ByteArray())
              .withCachingEnabled());
      replies =
          jobs.processValues(
              () ->
                  isTally
                      ? new TallyProcessor(tuning == Tuning.WITH_EVENTS)
                      : new GridProcessor(peer.codec()),
              STORE);
    } else {
      replies = jobs.mapValues(request -> peer.codec().diagonals(request));
    }
    String responses = peer.responses();
    String events = peer.topics().events(peer.puzzle());
    replies.to(
        (key, value, context) -> isTally && TallyProcessor.isEvent(value) ? events : responses,
        Produced.with(Serdes.String(), Serdes.ByteArray()));

    var streams = new KafkaStreams(builder.build(), config(peer, tuning));
    streams.setStateListener(
        (now, before) ->
            System.out.println(now == KafkaStreams.State.RUNNING ? "ready for jobs" : now));
    streams.cleanUp();
    streams.start();
    return () ->
        streams.close(
            org.apache.kafka.streams.CloseOptions.groupMembershipOperation(
                org.apache.kafka.streams.CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }

  private static Properties config(Peer peer, Tuning tuning) {
    var config = new Properties();
    config.putAll(
        Map.of(
            "application.id",
            peer.group(),
            "bootstrap.servers",
            peer.address(),
            "processing.guarantee",
            "exactly_once_v2",
            "state.dir",
            "workers/benchmarks/target/streams"));
    if (tuning == Tuning.QUICK) {
      config.putAll(
          Map.of(
              "commit.interval.ms",
              "1",
              "producer.linger.ms",
              "0",
              "producer.retry.backoff.ms",
              "5"));
    } else if (tuning != Tuning.DEFAULT) {
      Peer.LARGE_POLLS.forEach(
          (name, value) -> config.setProperty("consumer." + name, value.toString()));
      Peer.LARGE_BATCHES.forEach(
          (name, value) -> config.setProperty("producer." + name, value.toString()));
      config.setProperty("buffered.records.per.partition", "20000");
      config.setProperty("commit.interval.ms", "200"); // as long as puzzleq's longest batch
    }
    return config;
  }
}
