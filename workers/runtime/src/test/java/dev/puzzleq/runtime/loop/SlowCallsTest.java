package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.puzzleq.contracts.HeaderNames;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SlowCallsTest {
  private static final String TRACE = "ab".repeat(16);
  private static final String PARENT = "00-" + TRACE + "-" + "1".repeat(16) + "-01";

  @RegisterExtension final Logged log = new Logged();

  private final Simulation sim = new Simulation(0, true);
  private final int key = Callers.keyAtHomeOn(0);

  private Callers.Sent call() {
    return sim.callers.send(key, "add", HeaderNames.TRACE_PARENT, PARENT);
  }

  private List<String> waits() {
    return log.lines.stream().filter(it -> it.contains(TRACE) && it.contains(" waited ")).toList();
  }

  private void assertExplainedBy(Callers.Sent job, String causes) {
    sim.waitOf(job);
    assertThat(waits())
        .singleElement(STRING)
        .matches(
            "the job at \\S+-0@\\d+ \\(key .k"
                + key
                + "., trace id \\w+\\) waited \\d+ ms: "
                + causes);
  }

  @Test
  void aQuickCallIsNotLogged() {
    sim.startReady("a");
    sim.waitOf(call());

    assertThat(waits()).isEmpty();
  }

  @Test
  void aTakeover() {
    sim.startReady("a");
    Callers.Sent job = call();
    sim.kafka.pass(Duration.ofSeconds(6));
    sim.restartAll();
    sim.runUntil("it has the partition", () -> sim.members.get(0).consumer().owned().size() == 3);
    sim.kafka.pass(Duration.ofSeconds(2));

    assertExplainedBy(
        job, "6\\d{3} ms before a rebalance [^,]*, 2\\d{3} ms for its partition's restore");
  }

  @Test
  void itsOwnCommit() {
    sim.startReady("a");
    sim.runUntilLagIsZero();
    sim.kafka.once("commitTransaction", () -> sim.kafka.pass(Duration.ofSeconds(3)));

    assertExplainedBy(call(), "3\\d{3} ms for commits");
  }

  @Test
  void aCommitThatGotNoAnswer() {
    sim.startReady("a");
    sim.runUntilLagIsZero();
    sim.kafka.once(
        "commitTransaction",
        () -> {
          sim.kafka.pass(Duration.ofSeconds(3));
          throw new TimeoutException();
        });

    assertExplainedBy(call(), "3\\d{3} ms for commits.*");
  }

  @Test
  void aBacklogIsNotBlamedOnOneFailedCommit() {
    sim.startReady("a");
    sim.runUntilLagIsZero();
    IntStream.range(0, 40).forEach(i -> sim.callers.send(key, "slow"));
    long from = sim.kafka.now;
    sim.runUntil("8 s have passed", () -> sim.kafka.now - from > Duration.ofSeconds(8).toNanos());
    sim.kafka.once(
        "commitTransaction",
        () -> {
          throw new TimeoutException();
        });
    sim.runUntilLagIsZero();

    assertThat(log.lines)
        .filteredOn(line -> line.contains(" waited "))
        .hasSizeGreaterThan(1)
        .allMatch(line -> line.matches(".* ms: \\d{4,} ms for other jobs.*"));
  }

  @Test
  void aForwardedJobIsTimedFromItsFirstPartition() {
    int stray =
        IntStream.iterate(1, it -> it + 3)
            .filter(it -> Callers.homeOf(it) == 0)
            .findFirst()
            .orElseThrow();
    sim.startReady("a");
    sim.runUntilLagIsZero();
    Callers.Sent job =
        sim.callers.send(
            stray, "add", HeaderNames.TRACE_PARENT, PARENT, HeaderNames.IDEMPOTENCY_KEY, "once");
    sim.kafka.pass(Duration.ofMillis(700));
    var home = new TopicPartition(Simulation.REQUESTS, 0);
    sim.runUntil("it is forwarded", () -> sim.kafka.log(home).size() > 1);
    sim.kafka.pass(Duration.ofMillis(700));
    sim.waitOf(job);

    assertThat(waits())
        .singleElement(STRING)
        .matches(
            "the job at \\S+-1@\\d+ \\(.*, forwarded to \\S+-0@\\d+\\) waited 14\\d\\d ms: 7\\d\\d ms before it was forwarded, .*");
  }

  @Test
  void otherJobs() {
    sim.startReady("a");
    sim.callers.send(Callers.keyAtHomeOn(1), "two seconds");

    sim.callers.send(key, "slow");

    assertExplainedBy(call(), "2\\d{3} ms for other jobs");
  }

  @Test
  void aBacklogIsLoggedEveryTenSecondsAtMost() {
    sim.startReady("a");
    IntStream.range(0, 60)
        .forEach(i -> sim.callers.send(key, "slow", HeaderNames.TRACE_PARENT, PARENT));
    sim.runUntilLagIsZero();

    assertThat(waits()).hasSize(3);
  }
}
