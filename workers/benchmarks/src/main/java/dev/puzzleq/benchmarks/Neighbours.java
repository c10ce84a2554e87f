package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeader;

/** How long tiny jobs wait while another caller makes trouble on a partition of the same thread. */
final class Neighbours {
  private static final int NOISY = 0;
  private static final String WAIT = "longest wait, s";
  private static final List<String> QUIET_KEYS =
      Scene.keys(30).stream().filter(key -> Scene.partitionOf(key) != NOISY).toList();

  /** Ten halls of the largest size, which is all that one job may hold. */
  private static final String SLOW_TEXT =
      "{\"input\":\"10" + " 1000 2 1 1 R 1999 1999 L".repeat(10) + "\"}";

  private static final int SLOW_TEXTS = 100;

  private Neighbours() {}

  static void slowTexts(Scene scene) {
    var figures = new Figures();
    scene.worker().awaitReady();
    var pulse = new Pulse(scene.client, QUIET_KEYS, 50, job -> new Ninja(2, List.of())).warmUp();
    for (int round = 0; round < Figures.ROUNDS; round++) {
      figures.add(WAIT, pulse.around(() -> topUpSlowTexts(scene)).longestWait());
    }
    report(figures, "Beside a backlog of " + SLOW_TEXTS + " slow ninja texts");
  }

  private static void topUpSlowTexts(Scene scene) {
    for (long waiting = scene.lag(Ninja.PUZZLE, NOISY); waiting < SLOW_TEXTS; waiting++) {
      Bench.send(scene.producer, Bench.TOPICS.requests(Ninja.PUZZLE), NOISY, "slow", SLOW_TEXT);
    }
    Bench.pause(Duration.ofSeconds(2));
    Bench.check(scene.lag(Ninja.PUZZLE, NOISY) > 0, "the slow texts ran out");
  }

  static void missingReplyTopics(Scene scene) {
    var figures = new Figures();
    Child worker = scene.worker().awaitReady();
    var pulse = new Pulse(scene.client, QUIET_KEYS, 50, Neighbours::roll).warmUp();
    for (int round = 0; round < Figures.ROUNDS; round++) {
      String missing = Scene.replyTopic("missing-" + round + "-");
      Pulse.Calls calls =
          pulse.around(
              () -> {
                long start = System.nanoTime();
                for (int job = 0; job < 3000; job++) {
                  sendWithReplyTopic(scene, missing + job);
                }
                scene.awaitAnswered(worker, Dice.PUZZLE, NOISY);
                figures.add("until all 3,000 are refused, s", Bench.secondsSince(start));
              });
      figures.add(WAIT, calls.longestWait());
    }
    report(figures, "Beside 3,000 jobs that each name another missing reply topic");
  }

  static void deletedReplyTopic(Scene scene) {
    var figures = new Figures();
    Child worker = scene.worker().awaitReady();
    var pulse = new Pulse(scene.client, Scene.keys(30), 50, Neighbours::roll).warmUp();
    for (int round = 0; round < Figures.ROUNDS; round++) {
      String doomed = scene.createReplyTopic("doomed-" + round);
      figures.add(WAIT, pulse.around(() -> useAndDelete(scene, worker, doomed)).longestWait());
    }
    report(figures, "Beside a caller that deletes its reply topic");
  }

  /** The last job finds a worker that has just seen the topic work. */
  private static void useAndDelete(Scene scene, Child worker, String topic) {
    sendWithReplyTopic(scene, topic);
    scene.awaitAnswered(worker, Dice.PUZZLE, NOISY);
    Bench.check(scene.bench.size(topic) > 0, "no reply reached " + topic);
    Failures.await(scene.bench.admin.deleteTopics(List.of(topic)).all());
    worker.await(() -> !Failures.await(scene.bench.admin.listTopics().names()).contains(topic));
    sendWithReplyTopic(scene, topic);
    scene.awaitAnswered(worker, Dice.PUZZLE, NOISY);
  }

  private static void sendWithReplyTopic(Scene scene, String topic) {
    Bench.send(
        scene.producer,
        Bench.TOPICS.requests(Dice.PUZZLE),
        NOISY,
        "noisy",
        "{\"route\":\"X\"}",
        new RecordHeader(HeaderNames.REPLY_TOPIC, topic.getBytes(UTF_8)));
  }

  private static Request<?> roll(int job) {
    return new Dice(job + "X");
  }

  private static void report(Figures figures, String title) {
    figures.print(title);
    figures.printLimit(WAIT, 3);
  }
}
