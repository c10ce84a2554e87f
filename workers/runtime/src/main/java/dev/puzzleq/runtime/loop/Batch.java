package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.OffsetStamp;
import dev.puzzleq.runtime.reply.TopicFacts;
import dev.puzzleq.runtime.state.Home;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Owns what the lanes have computed and not yet committed, and takes it through one transaction:
 * replies, forwards, dead letters, state, events and offsets, all of them or none. Lanes that have
 * no part in a batch are not touched by its failure.
 */
final class Batch {
  enum Ending {
    COMMITTED,
    FAILED,

    /** The commit was asked for, and no answer came. */
    UNKNOWN
  }

  private static final int LAST_TURN = Integer.MAX_VALUE;

  /** As many as one job can need. More round trips would cost more than being put off. */
  private static final int MOST_TURNS = 3;

  private static final long LONGEST_NANOS = Duration.ofMillis(200).toNanos();

  /** The producer waits for the metadata of each topic that is new to it, one after another. */
  private static final int MOST_NEW_TOPICS = 32;

  /** Output is sent ahead of the commit once it has reached this fraction of its limit. */
  private static final int EARLY_SHARE = 32;

  private final Wiring wiring;
  private final Lanes lanes;
  private final RequestTopic requests;
  private final Transactions transactions;
  private final TopicFacts facts;
  private final SlowCalls slowCalls;
  final BatchLimit limit;
  private boolean hasJobs;
  private boolean full;
  private long startedAt;
  private long bytes;
  private long sentBytes;
  private long nanosSending;
  private int topicsBefore;

  /** How the batch ends if the work on it stops now. */
  private Ending outcome = Ending.FAILED;

  private boolean afterFailure;

  Batch(
      Wiring wiring,
      Lanes lanes,
      RequestTopic requests,
      Transactions transactions,
      TopicFacts facts,
      SlowCalls slowCalls) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.requests = requests;
    this.transactions = transactions;
    this.facts = facts;
    this.slowCalls = slowCalls;
    limit = new BatchLimit(wiring.batchBytes(), wiring.clock());
  }

  boolean hasJobs() {
    return hasJobs;
  }

  boolean isFull() {
    return full;
  }

  long bytes() {
    return bytes;
  }

  void addJob(long addedBytes, long jobStartedAt, long now) {
    if (!hasJobs) {
      hasJobs = true;
      startedAt = jobStartedAt;
      topicsBefore = facts.topicsInUse();
    }
    bytes += addedBytes;
    full =
        bytes >= limit.bytes()
            || bytes - sentBytes >= wiring.batchBytes()
            || now - startedAt >= LONGEST_NANOS
            || facts.topicsInUse() - topicsBefore >= MOST_NEW_TOPICS;
  }

  /**
   * Sends the output of many quick jobs before the commit, so that the broker works while the
   * thread computes. Other batches begin their transaction only with the commit, and so a slow job
   * can neither time it out nor hold up the readers of its topics.
   */
  void sendEarlyIfLarge() {
    if (transactions.hasBegun() || bytes >= wiring.batchBytes() / EARLY_SHARE) {
      long start = wiring.clock().getAsLong();
      lanes.all().forEach(this::sendOutput);
      nanosSending += wiring.clock().getAsLong() - start;
    }
  }

  private void sendOutput(Lane lane) {
    sentBytes += lane.output().bytes();
    lane.output().drain(this::send);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a failed send fails the transaction
  private void send(ProducerRecord<byte[], byte[]> record) {
    transactions.send(record);
  }

  /** Returns false if there was nothing to commit. If it throws, {@link #abandon} must follow. */
  boolean commit() {
    List<Lane> members = members();
    if (members.isEmpty()) {
      return false;
    }
    slowCalls.time(SlowCalls.Work.COMMITS, () -> commit(members));
    members.forEach(lane -> lane.oldestInBatch().ifPresent(job -> slowCalls.committed(lane, job)));
    end(members);
    return true;
  }

  private void commit(List<Lane> members) {
    long start = wiring.clock().getAsLong();
    var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
    String stateTopicId = wiring.state() == null ? "" : wiring.state().id().toString();
    var stamp = new OffsetStamp(stateTopicId, wiring.clusterId(), requests.id().toString());
    // Homes that write their state again share half a batch.
    long rewriting = members.stream().filter(Lane::isRewriting).count();
    long part = Math.min(limit.bytes(), wiring.batchBytes()) / 2 / Math.max(1, rewriting);
    bytes += part * rewriting;
    send(members, part);
    members.forEach(lane -> offsets.put(lane.partition(), stamp.on(lane.nextOffset())));
    transactions.prepare(offsets, wiring.consumer().groupMetadata());
    Home.checkSent(Lanes.homesOf(members), afterFailure, wiring.cluster());
    outcome = Ending.UNKNOWN;
    transactions.commit();
    outcome = Ending.COMMITTED;
    long nanos = wiring.clock().getAsLong() - start;
    wiring.meters().committed(members, nanos);
    limit.committed(bytes, Duration.ofNanos(nanosSending + nanos));
  }

  /**
   * Each leader adds its partitions to the transaction, and of two that do so at once, one is put
   * off for 20 ms. So a small batch is sent to one leader at a time. The replies go last, since
   * only a failure after the offsets can be blamed on a reply topic alone.
   */
  private void send(List<Lane> members, long rewriteBytes) {
    boolean small = !transactions.hasBegun();
    int last =
        members.stream()
            .flatMap(lane -> lane.output().first().stream())
            .findFirst()
            .map(facts::leaderOf)
            .orElse(-1);
    var turns = new TreeMap<Integer, List<Runnable>>(Map.of(LAST_TURN, new ArrayList<>()));
    Function<TopicPartition, List<Runnable>> turnOf =
        to -> {
          int leader = facts.leaderOf(to.topic(), to.partition());
          return turns.computeIfAbsent(
              small && leader != last ? leader : LAST_TURN, unused -> new ArrayList<>());
        };
    for (Lane lane : members) {
      lane.home()
          .ifPresent(
              home -> {
                turnOf
                    .apply(home.partition())
                    .add(
                        () ->
                            home.send(
                                transactions::send,
                                requests.id(),
                                lane.nextOffset(),
                                rewriteBytes));
                turnOf.apply(home.eventsPartition()).add(() -> home.sendEvents(this::send));
              });
    }
    turns.forEach(
        (leader, sends) -> {
          sends.forEach(Runnable::run);
          if (leader != LAST_TURN && turns.size() <= MOST_TURNS) {
            transactions.flush();
          }
        });
    members.forEach(this::sendOutput);
  }

  /** Drops the producer and undoes the batch. */
  void abandon() {
    transactions.closeProducer();
    end(members());
  }

  private List<Lane> members() {
    return lanes.all().stream().filter(Lane::hasUncommittedWork).toList();
  }

  private void end(List<Lane> members) {
    members.forEach(lane -> lane.endBatch(outcome));
    afterFailure = outcome != Ending.COMMITTED;
    outcome = Ending.FAILED;
    hasJobs = false;
    full = false;
    bytes = 0;
    sentBytes = 0;
    nanosSending = 0;
  }
}
