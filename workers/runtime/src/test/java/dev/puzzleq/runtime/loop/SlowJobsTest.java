package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JobError;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Slow jobs with no key move to a topic of their own. {@link EveryCallFailsTest} has them too. */
class SlowJobsTest {
  private final Simulation sim = new Simulation(0, false);
  private final FakeKafka kafka = sim.kafka;
  private final Callers callers = sim.callers;

  @BeforeEach
  void startTheQuickThread() {
    sim.batchBytes = 1 << 20;
    sim.startReady("a");
  }

  @Test
  void aQuickJobDoesNotWaitForThemAndTheyAreSpreadEvenly() {
    IntStream.range(0, 60).forEach(i -> callers.sendWithNoKey("1", "slow"));
    assertThat(sim.waitOf(callers.sendWithNoKey("1", "add"))).isLessThan(Duration.ofMillis(100));
    assertThat(
            kafka.committed(Simulation.SLOW_JOBS).stream()
                .collect(
                    Collectors.groupingBy(it -> it.record().partition(), Collectors.counting())))
        .containsOnly(Map.entry(0, 20L), Map.entry(1, 20L), Map.entry(2, 20L));

    List.of("slow1", "slow2").forEach(sim::start);
    sim.runFor(Duration.ofSeconds(3));
    assertThat(sim.gauge("lag", "puzzle", Tally.PUZZLE)).isGreaterThan(20);
    sim.checkGuarantees("slow jobs");
    Collection<Timer> waits = sim.registry.get("puzzleq.wait").timers();
    assertThat(waits.stream().mapToLong(Timer::count).sum()).isEqualTo(61);
    assertThat(waits).anyMatch(timer -> timer.totalTime(TimeUnit.SECONDS) > 60);
  }

  @Test
  void aJobThatTakesOverASecondIsLoggedWithItsSourceAndTraceIdButNotEachTime() {
    var lines = new ListAppender<ILoggingEvent>();
    lines.start();
    var log = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(SlowCalls.class);
    log.setLevel(Level.WARN);
    log.addAppender(lines);
    String trace = "ab".repeat(16);
    String parent = "00-" + trace + "-" + "1".repeat(16) + "-01";
    try {
      callers.send(0, "slow");
      IntStream.range(0, 3)
          .forEach(i -> callers.send(0, "two seconds", HeaderNames.TRACE_PARENT, parent));
      sim.checkGuarantees("jobs of two seconds");
    } finally {
      log.detachAppender(lines);
    }

    assertThat(lines.list)
        .extracting(ILoggingEvent::getFormattedMessage)
        .singleElement(as(STRING))
        .contains(Simulation.REQUESTS + "-0@1", "took 2000 ms", trace);
  }

  @Test
  void thoseWithAKeyStayWhereTheyAre() {
    List.of("slow", "add", "slow").forEach(op -> callers.send(0, op));
    sim.checkGuarantees("slow jobs with a key");
    assertThat(kafka.committed(Simulation.SLOW_JOBS)).isEmpty();
  }

  @Test
  void aMovedJobKeepsItsDeadlineItsReplyAddressAndItsSource() {
    kafka.create("replies.a");
    String soon = String.valueOf(kafka.millis() + 1000);
    var late =
        callers.sendWithNoKey(
            "error", "slow", HeaderNames.DEADLINE, soon, HeaderNames.REPLY_TOPIC, "replies.a");
    callers.sendWithNoKey("error", "slow, then throw");
    sim.runFor(Duration.ofSeconds(2));
    assertThat(kafka.committed(Simulation.SLOW_JOBS)).hasSize(2);
    sim.start("slow");
    sim.checkGuarantees("moved jobs that fail");

    FakeKafka.Slot reply = callers.replyTo(late).orElseThrow();
    JobError error = JobError.read(Callers.body(reply).get("error"));
    assertThat(reply.record().topic()).isEqualTo("replies.a");
    assertThat(error.code()).isEqualTo("DEADLINE_EXCEEDED");
    assertThat(error.source()).isEqualTo(new JobError.Source(Simulation.REQUESTS, 0, 0));
    var letter = kafka.committed(Simulation.TOPICS.deadLetters()).get(0).record();
    assertThat(letter.headers().lastHeader(HeaderNames.DEAD_TOPIC).value())
        .asString(UTF_8)
        .isEqualTo(Simulation.REQUESTS);
  }
}
