package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.reply.TopicFacts;
import dev.puzzleq.runtime.state.Home;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices what is done to a loop's own topics while it runs: a state topic that is made anew, too
 * few partitions, and a setting that would lose data.
 *
 * <p>If the state topic's {@code cleanup.policy} is changed, retention deletes live records, and
 * the homes then hold the last copy of them. So they write all their state again: once when the
 * setting changes, which makes every record new to retention, and again whenever their partition's
 * start has passed a record that they need.
 */
final class TopicWatch {
  private static final Logger LOG = LoggerFactory.getLogger(TopicWatch.class);
  private static final Duration ASK_EVERY = Duration.ofSeconds(10);
  private static final Duration ASK_AT_RISK_EVERY = Duration.ofSeconds(1);

  private record News(boolean retentionIsOn, Map<TopicPartition, Long> starts) {}

  private final Wiring wiring;
  private final Lanes lanes;
  private final Question<News> news;
  private final Set<TopicPlan> unsafe = new HashSet<>();

  TopicWatch(Wiring wiring, Lanes lanes) {
    this.wiring = wiring;
    this.lanes = lanes;
    news = new Question<>(wiring.clock());
    news.waitFor(ASK_EVERY);
  }

  /** Never waits for the cluster. Throws if the worker has to stop. */
  void check(TopicFacts facts) {
    for (TopicPlan plan : wiring.ownTopics()) {
      TopicInfo topic = facts.own(plan.name()).info();
      Optional<String> danger = plan.danger(topic);
      if (danger.isPresent() && unsafe.add(plan) && wiring.unsafeTopics().add(plan.name())) {
        LOG.error("{}, and keep the workers running until then", danger.get());
      } else if (danger.isEmpty()
          && unsafe.remove(plan)
          && wiring.unsafeTopics().remove(plan.name())) {
        LOG.info("the settings of {} are safe again", plan.name());
      }

      Optional.ofNullable(wiring.state()).ifPresent(state -> state.check(topic));
    }
    if (!lanes.runningHomes().isEmpty()) {
      news.poll(this::ask).ifPresent(this::receive);
    }
  }

  /** For when lanes are about to end. It waits for the cluster, but only for a moment. */
  void lookOnceMore() {
    if (!lanes.runningHomes().isEmpty()) {
      var answer = ask().thenApply(Optional::of).exceptionally(failure -> Optional.empty());
      Failures.await(answer.completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS))
          .ifPresent(this::receive);
    }
  }

  private CompletableFuture<News> ask() {
    var partitions = lanes.runningHomes().stream().map(Home::partition).distinct().toList();
    var plan = new TopicPlan(partitions.get(0).topic(), TopicPlan.Role.STATE);
    var unsafeNow =
        wiring.cluster().describeLater(plan.name()).thenApply(it -> plan.danger(it).isPresent());
    return unsafeNow.thenCombine(
        wiring.cluster().offsetsOf(Cluster.Mark.START, partitions), News::new);
  }

  private void receive(News found) {
    news.waitFor(found.retentionIsOn() ? ASK_AT_RISK_EVERY : ASK_EVERY);
    for (Home home : lanes.runningHomes()) {
      home.keepWhole(found.retentionIsOn(), found.starts().getOrDefault(home.partition(), 0L));
    }
  }
}
