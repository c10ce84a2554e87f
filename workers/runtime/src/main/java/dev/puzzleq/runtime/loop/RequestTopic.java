package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Uuid;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which topic the consumer is reading. If the request topic is deleted and made again, the
 * consumer goes on from its old offset in the new topic, and says nothing if that offset exists.
 * But it fetches by topic id, so it gets there only through new metadata. After each such update,
 * therefore, no job runs until the cluster has confirmed the id.
 */
final class RequestTopic {
  private static final Logger LOG = LoggerFactory.getLogger(RequestTopic.class);

  private static final long LAG_NANOS = Duration.ofSeconds(10).toNanos();

  private final Wiring wiring;
  private final Question<TopicInfo> question;

  /** A broker that lags behind the controller can give the last id for a while yet. */
  private Uuid lastId = Uuid.ZERO_UUID;

  private long changedAt;

  private Uuid id = Uuid.ZERO_UUID;
  private long askedAtUpdate;
  private long confirmedAtUpdate = -1;

  RequestTopic(Wiring wiring) {
    this.wiring = wiring;
    this.question = new Question<>(wiring.clock());
  }

  /** The id as last confirmed. */
  Uuid id() {
    return id;
  }

  /** Whether all that has been polled so far comes from the topic with that id. */
  boolean isConfirmed() {
    return confirmedAtUpdate == wiring.metadataUpdates().getAsLong();
  }

  /** Asks if there is need. Returns true, once, if the topic turns out to be a new one. */
  boolean turnsOutNew() {
    Optional<TopicInfo> answer = isConfirmed() ? Optional.empty() : question.poll(this::ask);
    if (answer.isEmpty()) {
      return false;
    }
    long now = wiring.clock().getAsLong();
    if (answer.get().id().equals(lastId) && now - changedAt < LAG_NANOS) {
      question.waitFor(Duration.ofMillis(100));
      return false;
    }
    Uuid before = id;
    id = answer.get().id();
    confirmedAtUpdate = askedAtUpdate;
    if (before.equals(id) || before.equals(Uuid.ZERO_UUID)) {
      return false;
    }
    lastId = before;
    changedAt = now;
    LOG.warn("{} was deleted and made again; reading it from the start", wiring.requests());
    return true;
  }

  private CompletableFuture<TopicInfo> ask() {
    askedAtUpdate = wiring.metadataUpdates().getAsLong();
    return wiring.cluster().describeLater(wiring.requests());
  }
}
