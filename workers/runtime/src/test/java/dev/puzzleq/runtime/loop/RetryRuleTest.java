package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.runtime.state.Home;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The rule for retries. A copy within the window never runs twice. A change with a new idempotency
 * key runs, unless its home takes more keyed changes than its quota holds in one window, which for
 * a forwarded change lasts until it is run.
 */
class RetryRuleTest {
  private static final byte[] KEY = ("k" + Callers.keyAtHomeOn(0)).getBytes(UTF_8);
  private static final int HOME = 0;
  private static final int ELSEWHERE = 2;
  private static final Duration TEN_MINUTES = Duration.ofMinutes(10);

  /** A forward takes moments that no clock counts, so the window's very end is not exact. */
  private static final Duration FORWARDING = Duration.ofMillis(50);

  /** More than a receipt of {@link Tally} takes with a bundle to itself. */
  private static final int RECEIPT_BYTES = 150;

  /** One copy of a change. The first copy's id is the idempotency key of all. */
  private record Copy(int id, int change, String op, int partition, long sentAt) {}

  private record Reply(String error, boolean replayed, long at) {
    boolean ran() {
      return error == null && !replayed;
    }
  }

  private final List<Copy> sent = new ArrayList<>();
  private Simulation sim = new Simulation(0, true);

  private void restart(int receipts, Duration window) {
    sim.limits = new Home.Limits(1 << 20, (long) receipts * RECEIPT_BYTES, Long.MAX_VALUE, window);
    sim.restartAll();
  }

  private Copy send(int change, String op, int partition) {
    var copy = new Copy(sent.size(), change, op, partition, sim.kafka.now);
    byte[] value = "{\"id\":%d,\"op\":\"%s\"}".formatted(copy.id(), op).getBytes(UTF_8);
    var record = new ProducerRecord<>(Simulation.REQUESTS, partition, KEY, value);
    record.headers().add(HeaderNames.IDEMPOTENCY_KEY, ("i" + change).getBytes(UTF_8));
    sim.kafka.append(record, null);
    sent.add(copy);
    return copy;
  }

  private Copy send(String op, int partition) {
    return send(sent.size(), op, partition);
  }

  private Copy sendAgain(Copy first, int partition) {
    return send(first.change(), first.op(), partition);
  }

  /** While the workers run or, if not, while they are away. */
  private void stream(int changes, String op, int partition, Duration gap, boolean running) {
    for (int i = 0; i < changes; i++) {
      send(op, partition);
      pass(gap, running);
    }
  }

  private void pass(Duration time, boolean running) {
    if (running) {
      sim.runFor(time);
    } else {
      sim.kafka.pass(time);
    }
  }

  private Map<Integer, Reply> replies() {
    sim.runUntilLagIsZero();
    var replies = new HashMap<Integer, Reply>();
    for (FakeKafka.Slot slot : sim.kafka.committed(Simulation.RESPONSES)) {
      Value body = Callers.body(slot);
      replies.put(
          body.get("id").asInt(),
          new Reply(
              body.has("error") ? body.get("error").get("code").asString() : null,
              slot.record().headers().lastHeader(HeaderNames.REPLAYED) != null,
              slot.transaction().ended));
    }
    assertThat(replies).hasSameSizeAs(sent);
    return replies;
  }

  private void checkEachChangeRanOnce() {
    Map<Integer, Reply> replies = replies();
    assertThat(sent).filteredOn(copy -> replies.get(copy.id()).error() != null).isEmpty();
    assertThat(sent.stream().filter(copy -> replies.get(copy.id()).ran()).map(Copy::change))
        .containsExactlyInAnyOrderElementsOf(sent.stream().map(Copy::change).distinct().toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {HOME, ELSEWHERE})
  void aWindowThatIsRaisedRefusesNothing(int partition) {
    restart(1000, Duration.ofSeconds(2));
    stream(20, "add", partition, Duration.ofSeconds(5), true);
    restart(1000, Duration.ofHours(24));
    stream(20, "add", partition, Duration.ofSeconds(5), true);
    checkEachChangeRanOnce();
  }

  @ParameterizedTest
  @ValueSource(ints = {HOME, ELSEWHERE})
  void oneJobThatIsStampedADayAheadCostsNoChangeAndNoReceipt(int partition) {
    restart(40, TEN_MINUTES);
    stream(80, "add", partition, Duration.ofSeconds(30), true);
    Copy last = sent.get(sent.size() - 1);
    sim.kafka.brokerAheadMillis = Duration.ofDays(1).toMillis();
    sendAgain(last, partition);
    send("add", partition);
    sim.runUntilLagIsZero();
    sim.kafka.brokerAheadMillis = 0;
    sendAgain(last, partition);
    stream(80, "add", partition, Duration.ofSeconds(30), true);
    checkEachChangeRanOnce();
  }

  @ParameterizedTest
  @CsvSource({"0, 22", "2, 22", "0, -22", "2, -22"})
  void aClockThatIsWrongAndIsThenCorrectedCostsNoChangeAndNoReceipt(int partition, int minutes) {
    restart(40, TEN_MINUTES);
    for (int step : new int[] {0, minutes, -minutes}) {
      Copy underWay = send("add", partition);
      sim.step(1);
      sim.kafka.stepClocks(Duration.ofMinutes(step));
      for (int restarts = 0; restarts < 2; restarts++) {
        sendAgain(underWay, HOME);
        sim.runUntilLagIsZero();
        sim.restartAll();
      }
      stream(60, "add", partition, Duration.ofSeconds(30), true);
    }
    checkEachChangeRanOnce();
  }

  @Test
  void aClockThatGoesBackWhileTheHomeIsIdleCostsNoReceiptWhenItIsCorrected() {
    restart(40, TEN_MINUTES);
    stream(1, "add", HOME, Duration.ofHours(1), true);
    sim.kafka.brokerAheadMillis = Duration.ofMinutes(-22).toMillis();
    stream(1, "add", HOME, Duration.ofSeconds(5), true);
    sim.kafka.brokerAheadMillis = 0;
    sendAgain(sent.get(1), HOME);
    checkEachChangeRanOnce();
  }

  @ParameterizedTest
  @CsvSource({"0, 22", "0, -22", "2, 22", "2, -22"})
  void leadersWhoseClocksDisagreeCostNoChangeAndNoReceipt(int leader, int minutes) {
    restart(40, TEN_MINUTES);
    stream(60, "add", ELSEWHERE, Duration.ofSeconds(30), true);
    sim.kafka.leaderAheadMillis[leader] = Duration.ofMinutes(minutes).toMillis();
    for (int restarts = 0; restarts < 2; restarts++) {
      stream(60, "add", ELSEWHERE, Duration.ofSeconds(30), true);
      sendAgain(sent.get(sent.size() - 1), HOME);
      sim.runUntilLagIsZero();
      sim.restartAll();
    }
    checkEachChangeRanOnce();
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, -86_400_000, 86_400_000})
  void aStepInsideABacklogOfManyQuotasRefusesNothing(long millis) {
    restart(40, TEN_MINUTES);
    stream(1, "add", HOME, Duration.ofSeconds(30), true);
    stream(100, "add", HOME, Duration.ofSeconds(30), false);
    send("add", HOME);
    sim.kafka.brokerAheadMillis = millis;
    stream(1000, "add", HOME, Duration.ofSeconds(30), false);
    checkEachChangeRanOnce();
  }

  @Test
  void anOutageRefusesNothingWhileTheQuotaIsFullOfLastingReceipts() {
    Duration window = Duration.ofSeconds(10);
    restart(200, window);
    stream(300, "clear", HOME, Duration.ofSeconds(1), true);
    for (int i = 0; i < 90; i++) {
      stream(1, "add", i % 3, Duration.ofSeconds(2), false);
    }
    restart(200, window);
    checkEachChangeRanOnce();
  }

  @ParameterizedTest
  @ValueSource(ints = {HOME, ELSEWHERE})
  void aBacklogOfManyQuotasRunsWhole(int partition) {
    restart(40, TEN_MINUTES);
    stream(2000, "add", partition, Duration.ofSeconds(30), false);
    checkEachChangeRanOnce();
  }

  @Test
  void aForwardedChangeMayWaitForAsLongAsTheQuotaHasRoom() {
    restart(200, TEN_MINUTES);
    sim.runFor(Duration.ofSeconds(1));
    Copy first = send("add", ELSEWHERE);
    sim.runUntilLagIsZero();
    var stall = stall(ELSEWHERE);
    sendAgain(first, ELSEWHERE);
    send("add", ELSEWHERE);
    stream(60, "add", HOME, Duration.ofMinutes(1), true);
    stall.committed = false;
    checkEachChangeRanOnce();
  }

  @Test
  void aCopyThatWaitedUntilItsReceiptHadMadeRoomIsRefusedEvenAfterARestore() {
    restart(10, Duration.ofSeconds(10));
    Copy first = send("add", HOME);
    var stall = stall(ELSEWHERE);
    Copy late = sendAgain(first, ELSEWHERE);
    stream(30, "add", HOME, Duration.ofSeconds(5), true);
    sim.restartAll();
    stall.committed = false;
    assertThat(replies().get(late.id()).error()).isEqualTo("DEADLINE_EXCEEDED");
  }

  @Test
  void aKeyIsNewAgainOnceItsWindowHasPassedWithOrWithoutAWorker() {
    restart(40, TEN_MINUTES);
    Copy first = send("add", HOME);
    for (boolean running : new boolean[] {true, false}) {
      sim.runUntilLagIsZero();
      pass(TEN_MINUTES.plusSeconds(1), running);
      sim.restartAll();
      sendAgain(first, HOME);
    }
    assertThat(replies().values()).allMatch(Reply::ran);
  }

  /** Holds up a partition behind a transaction, until that is decided. */
  private FakeKafka.Transaction stall(int partition) {
    var open = new FakeKafka.Transaction();
    sim.kafka.append(new ProducerRecord<>(Simulation.REQUESTS, partition, KEY, KEY), open);
    return open;
  }

  @Test
  void theRuleHoldsUnderRandomWindowsClockStepsOutagesQuotasAndPartitioners() {
    var errors = new HashMap<String, Integer>();
    for (int seed = 0; seed < Integer.getInteger("seeds", 12); seed++) {
      new Story(seed).playAndCheck().forEach(code -> errors.merge(code, 1, Integer::sum));
    }
    assertThat(errors).containsOnlyKeys("CAPACITY_EXCEEDED", "DEADLINE_EXCEEDED");
  }

  /** Three stories in four keep to half of what the quota holds in the longest window. */
  private final class Story {
    private final int seed;
    private final Random random;
    private final Duration shortest;
    private final Duration gap;
    private final int receipts;
    private final boolean overloaded;
    private final int partitioner;
    private final int lastingInTen;

    /** First copies that may be sent again, with the shortest window that they have seen. */
    private final Map<Copy, Duration> retriable = new HashMap<>();

    private Duration window;

    /** From a backlog on leaders whose clocks disagree on, a wait is unsure, and may be refused. */
    private int unsureFrom = Integer.MAX_VALUE;

    Story(int seed) {
      this.seed = seed;
      sim = new Simulation(seed, true);
      sent.clear();
      random = sim.random;
      shortest = Duration.ofSeconds(10 + random.nextInt(50));
      receipts = 30 + random.nextInt(60);
      overloaded = seed % 4 == 3;
      gap = overloaded ? Duration.ZERO : shortest.multipliedBy(2 * 3).dividedBy(receipts);
      partitioner = random.nextInt(3);
      lastingInTen = random.nextInt(10);
    }

    List<String> playAndCheck() {
      changeWindow();
      for (int event = 0; event < 12; event++) {
        switch (random.nextInt(5)) {
          case 0 -> changeWindow();
          case 1 -> stepAClock();
          case 2 -> {
            noteBacklog();
            traffic(false);
            sim.kafka.pass(shortest.multipliedBy(random.nextInt(100)));
            sim.restartAll();
          }
          case 3 -> {
            noteBacklog();
            var stall = stall(ELSEWHERE);
            traffic(true);
            stall.committed = false;
          }
          default -> {}
        }
        sim.runUntilLagIsZero();
        traffic(true);
        sim.runUntilLagIsZero();
      }
      sim.runFor(window.plusSeconds(1));
      Copy afterACalm = send("add", partition());
      Map<Integer, Reply> replies = replies();

      assertThat(replies.get(afterACalm.id()).ran()).as("seed %d: after a calm", seed).isTrue();
      var ran = new HashSet<Integer>();
      assertThat(
              sent.stream().filter(copy -> replies.get(copy.id()).ran() && !ran.add(copy.change())))
          .as("seed %d: copies that ran a second time", seed)
          .isEmpty();
      List<Copy> refused =
          sent.stream().filter(copy -> replies.get(copy.id()).error() != null).toList();
      assertThat(refused)
          .as("seed %d: refusals for no reason", seed)
          .filteredOn(
              copy ->
                  !overloaded
                      && copy.id() < unsureFrom
                      && !waitedWhileTheQuotaFilled(copy, replies.get(copy.id())))
          .isEmpty();
      return refused.stream().map(copy -> replies.get(copy.id()).error()).toList();
    }

    /** The window may have taken half of the quota, and lasting receipts a quarter. */
    private boolean waitedWhileTheQuotaFilled(Copy copy, Reply reply) {
      long meanwhile =
          sent.stream()
              .filter(other -> other.id() > copy.id() && other.id() == other.change())
              .filter(other -> other.sentAt() < reply.at())
              .count();
      return copy.partition() != HOME && meanwhile >= receipts / 4;
    }

    private void noteBacklog() {
      if (LongStream.of(sim.kafka.leaderAheadMillis).distinct().count() > 1) {
        unsureFrom = Math.min(unsureFrom, sent.size());
      }
    }

    private void changeWindow() {
      window = shortest.multipliedBy(1 + random.nextInt(3));
      retriable.replaceAll((copy, least) -> least.compareTo(window) < 0 ? least : window);
      restart(receipts, window);
    }

    /** One worker sees jobs on both sides of the step. Nothing else tells it from passing time. */
    private void stepAClock() {
      sim.runFor(Duration.ofSeconds(2));
      oneOnEachPartition();
      sendOne();
      sim.step(random.nextInt(4));
      pass(gap, false);
      long millis =
          Duration.ofMinutes(List.of(22, -22, 1440, -1440).get(random.nextInt(4))).toMillis();
      switch (random.nextInt(4)) {
        case 0 -> sim.kafka.workersAheadMillis += millis;
        case 1 -> sim.kafka.brokerAheadMillis += millis;
        case 2 -> sim.kafka.leaderAheadMillis[random.nextInt(3)] += millis;
        default -> sim.kafka.stepClocks(Duration.ofMillis(millis));
      }
      oneOnEachPartition();
    }

    private void oneOnEachPartition() {
      for (int partition = 0; partition < FakeKafka.PARTITIONS; partition++) {
        stream(1, "add", partition, gap.plusSeconds(2), true);
      }
    }

    private void traffic(boolean running) {
      for (int i = random.nextInt(2 * receipts); i > 0; i--) {
        sendOne();
        pass(gap, running);
        retriable
            .entrySet()
            .removeIf(
                it ->
                    sim.kafka.now - it.getKey().sentAt()
                        >= it.getValue().minus(FORWARDING).toNanos());
        if (!retriable.isEmpty() && random.nextBoolean()) {
          List<Integer> ids = retriable.keySet().stream().map(Copy::id).sorted().toList();
          int oldestOrAny = random.nextBoolean() ? 0 : random.nextInt(ids.size());
          sendAgain(sent.get(ids.get(oldestOrAny)), partition());
        }
      }
    }

    private void sendOne() {
      retriable.put(send(random.nextInt(10) < lastingInTen ? "clear" : "add", partition()), window);
    }

    private int partition() {
      return List.of(HOME, ELSEWHERE, random.nextInt(3)).get(partitioner);
    }
  }
}
