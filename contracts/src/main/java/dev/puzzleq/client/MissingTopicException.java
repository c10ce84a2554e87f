package dev.puzzleq.client;

/** The topic on which the client expects a reply or events does not exist. */
public final class MissingTopicException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String topic;
  private final boolean sent;

  MissingTopicException(String topic, boolean sent) {
    super(
        "the topic "
            + topic
            + " does not exist"
            + (sent
                ? " any more, so the reply cannot arrive; the job may have run"
                : "; start a worker with this topic prefix, or create the topic"));
    this.topic = topic;
    this.sent = sent;
  }

  public String topic() {
    return topic;
  }

  /** True if the topic was deleted with the job under way, in which case the job may have run. */
  public boolean wasSent() {
    return sent;
  }
}
