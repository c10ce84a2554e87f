package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Slow ninja jobs with no key, all sent to one partition. */
class SlowJobsIT {
  private static final String HALLS = "'input':'4" + " 1000 1 1 1 L".repeat(4) + "'";

  private final Rig rig = new Rig();

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  /** With one response partition, the offsets show the order in which jobs were answered. */
  private Tail replies() {
    return rig.newTail(rig.createTopic(rig.topics.responses("ninja"), 1, Map.of()));
  }

  private void sendSlow(int jobs) {
    new Neighbours(rig)
        .sendAll(
            IntStream.range(0, jobs)
                .mapToObj(id -> rig.job("ninja", 0, null, "{'id':" + id + "," + HALLS + "}"))
                .toList());
  }

  private static List<Integer> ids(List<ConsumerRecord<byte[], byte[]>> replies) {
    return replies.stream().map(reply -> Json.parse(reply.value()).get("id").asInt()).toList();
  }

  @Test
  void aQuickJobOvertakesThemAndStatusCountsThemWhileTheyWait() {
    Tail replies = replies();
    Program worker = rig.worker(null, "--puzzles", "ninja");
    sendSlow(200);
    rig.send(rig.job("ninja", 0, null, "{'id':-1,'n':1,'guards':[]}"));
    Wait.until(
        "the quick job, or half of the slow ones, is answered",
        () -> ids(replies.awaitCount(1)).contains(-1) || replies.awaitCount(1).size() > 100);
    assertThat(ids(replies.awaitCount(1)).indexOf(-1)).isBetween(0, 100);

    rig.terminate(worker);
    JsonNode ninja = Json.parse(rig.run("", "status", "--json").out()).at("/puzzles/4");
    assertThat(ninja.get("lag").asInt()).isGreaterThanOrEqualTo(201 - replies.all().size());
    assertThat(ninja.get("state").asString()).isEqualTo("STALLED");
  }

  @Test
  @Tag("slow")
  void eachGetsOneReplyThroughAJoinAKillAndAStopInMidJob() {
    int jobs = 150;
    Tail replies = replies();
    rig.monitorWorkers();
    Program first = rig.worker("a", "--puzzles", "ninja");
    sendSlow(jobs);
    replies.awaitCount(1);
    Program second = rig.worker("b", "--puzzles", "ninja");
    Wait.until("the second takes a share", () -> rig.monitor(second).sum("puzzleq_jobs_total") > 0);
    rig.kill(first);
    replies.awaitCount(replies.awaitCount(1).size() + 3);
    rig.terminate(second);
    assertThat(replies.awaitCount(1)).as("jobs were left at the stop").hasSizeLessThan(jobs);

    rig.worker("a", "--puzzles", "ninja");
    replies.awaitCount(jobs);
    rig.awaitNoLag("ninja-slow");
    assertThat(ids(replies.all()))
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, jobs).boxed().toList());
  }
}
