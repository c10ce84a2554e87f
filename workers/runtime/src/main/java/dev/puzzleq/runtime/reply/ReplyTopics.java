package dev.puzzleq.runtime.reply;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Printable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The operator's rule for which topics a job may name for its reply. */
public final class ReplyTopics {
  private static final Pattern LEGAL_NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");

  private final List<String> globs;
  private final Pattern allowed;
  private final Pattern never;

  /** In a glob, {@code *} stands for any characters and {@code ?} for one. */
  public ReplyTopics(Topics topics, List<String> globs) {
    for (String glob : globs) {
      if (!glob.matches("[A-Za-z0-9._*?-]+")) {
        throw new IllegalArgumentException(
            "the reply topic glob "
                + Printable.quote(glob)
                + " may hold only letters, digits and . _ - * ?");
      }
    }
    this.globs = List.copyOf(globs);
    this.allowed =
        Pattern.compile(
            String.join("|", globs).replace(".", "\\.").replace("*", ".*").replace('?', '.'));
    // A reply must never come back as a job, as state or as an event, nor reach Kafka's own topics.
    this.never =
        Pattern.compile(
            "__.*|"
                + Pattern.quote(topics.prefix())
                + "\\.(dead-letters|(?!replies\\.)[^.]+\\.(requests|state|events))");
  }

  public static List<String> defaultGlobs(Topics topics) {
    String prefix = topics.prefix();
    return List.of(
        prefix + ".replies.*",
        prefix + ".*.requests-replies",
        prefix + ".*" + ReplyAddress.NEST_ENDING);
  }

  /** Why a topic may not be used, if it may not. */
  public Optional<String> objection(String topic) {
    if (!LEGAL_NAME.matcher(topic).matches()) {
      return Optional.of("is not a topic name");
    }
    if (never.matcher(topic).matches()) {
      return Optional.of("is kept for other uses");
    }
    return allowed.matcher(topic).matches()
        ? Optional.empty()
        : Optional.of("matches none of " + String.join(",", globs));
  }
}
