package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.Topics;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The ids by which Kafka knows one thread of one worker. The consumer's client id carries the
 * worker's name, so that each group member can work out the transactional ids of the others.
 *
 * @param worker the instance id, or else a name that is unique to the process
 * @param version the worker's release
 * @param queue the puzzle's name, or the one that stands for it in the topic for its slow jobs
 */
public record ThreadIds(Topics topics, String worker, String version, String queue, int thread) {
  /** The operator's own {@code client.id} may come first, and may have our name in it too. */
  private static final Pattern CONSUMER_ID =
      Pattern.compile(
          "(?:.*-)?puzzleq_(dev|\\d+(?:\\.\\d+)*(?:-[A-Z]+)?)_(.+)_puzzleq-(.+)-(\\d{1,9})$");

  /** The thread behind a member of a workers' group; empty if the member is no worker. */
  public static Optional<ThreadIds> of(Topics topics, Group.Member member) {
    Matcher id = CONSUMER_ID.matcher(member.clientId());
    return id.find()
        ? Optional.of(
            new ThreadIds(
                topics, id.group(2), id.group(1), id.group(3), Integer.parseInt(id.group(4))))
        : Optional.empty();
  }

  public String threadName() {
    return queue + "-" + thread;
  }

  /** The same on every worker, so that one client quota covers them all. */
  public String clientId() {
    return "puzzleq-" + threadName();
  }

  public String consumerClientId() {
    return "puzzleq_" + version + "_" + worker + "_" + clientId();
  }

  public String groupInstanceId() {
    return worker + "." + queue + "." + thread;
  }

  public String group() {
    return topics.group(queue);
  }

  public String transactionalId() {
    return topics.transactionalIdPrefix() + groupInstanceId();
  }

  /**
   * Whether a transactional id is that of some thread in this thread's group. An id with a second
   * {@code .tx.} in it is not counted, since it could belong to a deployment with a longer prefix.
   */
  public boolean isOfSameGroup(String transactionalId) {
    String prefix = topics.transactionalIdPrefix();
    return transactionalId.matches(
            Pattern.quote(prefix) + ".+\\." + Pattern.quote(queue) + "\\.\\d+")
        && transactionalId.indexOf(".tx.", prefix.length() - 1) < 0;
  }
}
