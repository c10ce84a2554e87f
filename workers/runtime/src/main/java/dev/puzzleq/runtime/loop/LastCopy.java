package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.state.Home;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps the state topic whole from memory. If the topic's {@code cleanup.policy} is changed,
 * retention deletes live records, and the lanes then hold the last copy of them. So they write all
 * their state again: once when the setting changes, which makes every record new to retention, and
 * again whenever their partition's start has passed a record that they need.
 */
final class LastCopy {
  private static final Duration ASK_EVERY = Duration.ofSeconds(10);
  private static final Duration ASK_AT_RISK_EVERY = Duration.ofSeconds(1);

  private record News(boolean retentionIsOn, Map<TopicPartition, Long> starts) {}

  private final Wiring wiring;
  private final Lanes lanes;
  private final Question<News> question;

  LastCopy(Wiring wiring, Lanes lanes) {
    this.wiring = wiring;
    this.lanes = lanes;
    question = new Question<>(wiring.clock());
    question.waitFor(ASK_EVERY);
  }

  /** Asks about the topic now and then, without waiting for the answer. */
  void watch() {
    if (!lanes.runningHomes().isEmpty()) {
      question.poll(this::ask).ifPresent(this::receive);
    }
  }

  /** For when lanes are about to end. It waits for the cluster, but only for a moment. */
  void lookOnceMore() {
    if (!lanes.runningHomes().isEmpty()) {
      var news = ask().thenApply(Optional::of).exceptionally(failure -> Optional.empty());
      Failures.await(news.completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS))
          .ifPresent(this::receive);
    }
  }

  private CompletableFuture<News> ask() {
    List<TopicPartition> partitions =
        lanes.runningHomes().stream().map(Home::partition).distinct().toList();
    var plan = new TopicPlan(partitions.get(0).topic(), TopicPlan.Role.STATE);
    Cluster cluster = wiring.cluster();
    return cluster
        .describeLater(plan.name())
        .thenCompose(
            topic ->
                cluster
                    .offsetsOf(Cluster.Mark.START, partitions)
                    .thenApply(starts -> new News(plan.danger(topic).isPresent(), starts)));
  }

  private void receive(News news) {
    question.waitFor(news.retentionIsOn() ? ASK_AT_RISK_EVERY : ASK_EVERY);
    for (Home home : lanes.runningHomes()) {
      home.keepWhole(news.retentionIsOn(), news.starts().getOrDefault(home.partition(), 0L));
    }
  }
}
