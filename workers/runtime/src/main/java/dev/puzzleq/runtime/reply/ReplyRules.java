package dev.puzzleq.runtime.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Job;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a job's reply goes. Every job passes the same three tests, in this order: the
 * operator's {@link ReplyTopics}, the topic's recent failures, and the topic's facts.
 */
public final class ReplyRules {
  private final ReplyTopics allowed;
  private final TopicFacts facts;
  private final FailingTopics failing;
  private final String responses;

  public ReplyRules(
      ReplyTopics allowed, TopicFacts facts, FailingTopics failing, String responses) {
    this.allowed = allowed;
    this.facts = facts;
    this.failing = failing;
    this.responses = responses;
  }

  /** The puzzle's response topic, where a reply goes unless its job names a usable address. */
  public ReplyAddress fallback() {
    TopicFacts.Found topic = facts.own(responses);
    return new ReplyAddress(topic, null, failing.maxBytes(topic));
  }

  public int partitionsOfOwn(String topic) {
    return facts.own(topic).info().partitions();
  }

  public int maxBytesOfOwn(String topic) {
    return failing.maxBytes(facts.own(topic));
  }

  /**
   * The address that a job asks for, or null if the job has to wait for news of the topic.
   *
   * @throws Rejection if the address cannot be used
   */
  public @Nullable ReplyAddress addressOf(Job job) {
    if (!job.hasHeaders) {
      return fallback();
    }
    String name = topicOf(job);
    Integer partition =
        agreed(
            job,
            HeaderNames.REPLY_PARTITION,
            HeaderNames.SMALLRYE_REPLY_PARTITION,
            ReplyRules::partition);
    Optional<String> objection = objection(name);
    if (objection.isPresent()) {
      throw refusal(name, objection.get());
    }
    if (failing.holdsJobsBack(name)) {
      return null;
    }
    String failure = failing.refusal(name);
    if (failure != null) {
      throw refusal(name, failure);
    }
    TopicFacts.Fact fact = facts.about(name, partition == null ? 1 : partition + 1, job.poll);
    if (fact instanceof TopicFacts.Absent absent) {
      throw refusal(name, absent.why());
    }
    if (!(fact instanceof TopicFacts.Found topic)) {
      return null;
    }
    if (partition != null && partition >= topic.info().partitions()) {
      throw refusal(name, "has no partition " + partition);
    }
    if (topic.compacted() && job.key() == null) {
      throw refusal(name, "is compacted, and the job has no key");
    }
    facts.use(name);
    return new ReplyAddress(topic, partition, failing.maxBytes(topic));
  }

  /** Puts the reply topics of these jobs into the next question, to save a round trip for each. */
  public void lookAhead(Iterable<Job> jobs) {
    for (Job job : jobs) {
      for (String header : Job.REPLY_TOPIC_HEADERS) {
        byte[] name = job.header(header);
        if (name != null && objection(text(name)).isEmpty()) {
          facts.about(text(name), 1, job.poll);
        }
      }
    }
  }

  private String topicOf(Job job) {
    String named =
        agreed(job, HeaderNames.REPLY_TOPIC, HeaderNames.SMALLRYE_REPLY_TOPIC, ReplyRules::text);
    if (named != null) {
      return named;
    }
    // Other programs use this name for their own ends, so it counts only if its topic is allowed.
    byte[] replyTo = job.header(HeaderNames.FASTSTREAM_REPLY_TOPIC);
    return replyTo != null && objection(text(replyTo)).isEmpty() ? text(replyTo) : responses;
  }

  /** A topic that is in use has passed the patterns, which cost more than a small job. */
  private Optional<String> objection(String topic) {
    return topic.equals(responses) || facts.isInUse(topic)
        ? Optional.empty()
        : allowed.objection(topic);
  }

  private static <T> @Nullable T agreed(
      Job job, String spring, String smallRye, Function<byte[], T> read) {
    byte[] one = job.header(spring);
    byte[] other = job.header(smallRye);
    if (one != null && other != null && !read.apply(one).equals(read.apply(other))) {
      throw new Rejection(
          ErrorCode.REPLY_TOPIC_REFUSED,
          "the headers " + spring + " and " + smallRye + " differ; send one of them");
    }
    byte[] given = one != null ? one : other;
    return given == null ? null : read.apply(given);
  }

  private static String text(byte[] header) {
    return new String(header, UTF_8);
  }

  /** Four digits are read as text: as a binary number they would be over 800 million. */
  private static int partition(byte[] header) {
    if (header.length > 0
        && header.length < 10
        && header[0] != 0
        && text(header).matches("[0-9]+")) {
      return Integer.parseInt(text(header));
    }
    int partition = header.length == 4 ? ByteBuffer.wrap(header).getInt() : -1;
    if (partition < 0 || partition == Integer.MAX_VALUE) {
      throw new Rejection(
          ErrorCode.REPLY_TOPIC_REFUSED,
          "the reply partition header must be a partition's number, as decimal text or as 4 bytes, big-endian");
    }
    return partition;
  }

  public static Rejection refusal(String topic, String why) {
    return new Rejection(
        ErrorCode.REPLY_TOPIC_REFUSED,
        "the reply topic "
            + Printable.quote(topic)
            + " "
            + why
            + "; the job was not run, so fix that and send it again");
  }
}
