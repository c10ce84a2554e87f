package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.reply.ReplyTopics;
import dev.puzzleq.runtime.state.Home;
import dev.puzzleq.runtime.state.StateTopic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Real loops over a fake broker, stepped in a seeded order on one thread, in simulated time. */
final class Simulation {
  static final Topics TOPICS = new Topics("sim");
  static final String REQUESTS = TOPICS.requests(Tally.PUZZLE);
  static final String SLOW_JOBS = TOPICS.requests(Tally.PUZZLE + "-slow");
  static final String RESPONSES = TOPICS.responses(Tally.PUZZLE);
  static final String STATE = TOPICS.state(Tally.PUZZLE);
  static final String EVENTS = TOPICS.events(Tally.PUZZLE);
  static final int BATCH_BYTES = 4000;
  static final Duration WINDOW = Duration.ofMinutes(10);

  /** Two homes of three partitions: the third is as one added later. */
  static final StateTopic HOMES = new StateTopic(TOPICS, Tally.PUZZLE, Uuid.ZERO_UUID, 2);

  /** Thrown through a loop in place of {@code kill -9}. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  record Member(String name, Loop loop, FakeConsumer consumer) {}

  final FakeKafka kafka = new FakeKafka();
  final MeterRegistry registry = new SimpleMeterRegistry();
  final List<Member> members = new ArrayList<>();
  final Set<String> unsafeTopics = new HashSet<>();
  final Set<String> skippedJobs = new HashSet<>();
  final Random random;
  final Callers callers;
  Member running;

  /** Runs in place of {@link Tally}, and has to do as that does. */
  Handler.Stateful standIn;

  long batchBytes = BATCH_BYTES;
  Home.Limits limits = new Home.Limits(8 << 20, 1 << 20, Long.MAX_VALUE, WINDOW);
  private final boolean stateful;
  private final List<Meters> meters = new ArrayList<>();

  Simulation(long seed, boolean stateful) {
    this.stateful = stateful;
    random = new Random(seed);
    callers = new Callers(kafka, stateful);
    List.of(REQUESTS, SLOW_JOBS, RESPONSES, STATE, EVENTS, TOPICS.deadLetters())
        .forEach(kafka::create);
  }

  /** A worker whose name starts with "slow" serves the topic for slow jobs. */
  static ThreadIds ids(String worker) {
    String queue = worker.startsWith("slow") ? Tally.PUZZLE + "-slow" : Tally.PUZZLE;
    return new ThreadIds(TOPICS, worker, "1", queue, 0);
  }

  Member start(String name) {
    var tally = new Tally(kafka);
    Handler handler = stateful ? requireNonNullElse(standIn, tally) : tally.withoutState();
    InstantSource calendar = () -> Instant.ofEpochMilli(kafka.millis() + kafka.workersAheadMillis);
    var topic = new StateTopic(TOPICS, Tally.PUZZLE, kafka.topics.get(STATE), HOMES.homes());
    var consumer = new FakeConsumer(kafka, name);

    var ownMeters =
        new Meters(
            registry, handler, new ThreadIds(TOPICS, name, "1", ids(name).queue(), meters.size()));
    meters.add(ownMeters); // a registry holds its gauges' sources weakly
    var loop =
        new Loop(
            new Wiring(
                handler,
                stateful ? topic : null,
                limits,
                ids(name),
                new ReplyTopics(TOPICS, List.of("replies.*", "sim.*")),
                skippedJobs,
                consumer,
                () -> consumer.metadataUpdates,
                () -> new FakeProducer(kafka, ids(name).transactionalId()),
                () -> new FakeConsumer(kafka, name),
                kafka.cluster,
                "cluster",
                ownMeters,
                unsafeTopics,
                batchBytes,
                FakeConsumer.RECORDS_PER_POLL,
                () -> kafka.now,
                calendar));
    var member = new Member(name, loop, consumer);
    members.add(member);
    return member;
  }

  Member startReady(String name) {
    Member member = start(name);
    runUntil("the worker is ready", member.loop()::isReady);
    return member;
  }

  /** Replaces all workers with one that has to restore everything. */
  void restartAll() {
    boolean slow = members.stream().anyMatch(member -> member.name().startsWith("slow"));
    members.forEach(member -> kafka.evict(member.consumer()));
    members.clear();
    if (slow) {
      start("slow" + kafka.generation);
    }
    start("new" + kafka.generation);
  }

  void sendSome(int jobs) {
    callers.sendSome(jobs, random);
  }

  void step(Member member) {
    Member interrupted = running;
    running = member;
    try {
      member.loop().step();
    } catch (Killed killed) {
      members.remove(member);
    } finally {
      running = interrupted;
    }
  }

  void step(int times) {
    for (int i = 0; i < times; i++) {
      step(members.get(random.nextInt(members.size())));
    }
  }

  void runUntil(String what, BooleanSupplier condition) {
    for (int steps = 0; !condition.getAsBoolean(); steps++) {
      if (steps == 100_000) {
        throw new AssertionError("never happened: " + what);
      }
      step(1);
    }
  }

  void runFor(Duration time) {
    long end = kafka.now + time.toNanos();
    runUntil(time + " has passed", () -> kafka.now >= end);
  }

  /** The simulated time from a job's sending to the commit of its reply. */
  Duration waitOf(Callers.Sent job) {
    runUntil("the job is answered", () -> callers.replyTo(job).isPresent());
    return Duration.ofNanos(callers.replyTo(job).orElseThrow().transaction().ended - job.at());
  }

  void runUntilLagIsZero() {
    runUntil(
        "lag is 0",
        () ->
            IntStream.range(0, FakeKafka.PARTITIONS)
                .boxed()
                .flatMap(
                    number ->
                        Stream.of(REQUESTS, SLOW_JOBS).map(it -> new TopicPartition(it, number)))
                .allMatch(
                    partition ->
                        kafka.offsets.getOrDefault(partition, new OffsetAndMetadata(0)).offset()
                            == kafka.log(partition).size()));
  }

  void checkGuarantees(String story) {
    runUntilLagIsZero();
    callers.checkReplies(story);
    if (stateful) {
      callers.checkVersionsAndEvents(story);
    }
  }

  /** The sum over all workers so far. */
  double count(String counter) {
    return registry.get("puzzleq." + counter).counters().stream().mapToDouble(Counter::count).sum();
  }

  double gauge(String name, String... tags) {
    return registry.get("puzzleq." + name).tags(tags).gauges().stream()
        .mapToDouble(Gauge::value)
        .sum();
  }
}
