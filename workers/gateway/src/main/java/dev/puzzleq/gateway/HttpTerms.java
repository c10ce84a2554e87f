package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.puzzleq.contracts.JobError;
import java.util.regex.Pattern;

/** Gives a worker's error, which speaks of records, a status and words for an HTTP caller. */
final class HttpTerms {
  private static final int TELLING_BYTES = 200;
  private static final Pattern FORM =
      Pattern.compile("(?is)[\\w%.+\\[\\]-]+=.*|--.*Content-Disposition: *form-data.*");
  private static final Pattern BARE_NAME = Pattern.compile("(?s)'?\\s*\\{?\\s*\\w+\\s*:.*");
  private static final Pattern SINGLE_QUOTES = Pattern.compile("(?s)\\s*('\\{|\\{\\s*').*");

  private final String puzzle;
  private final String bodyStart;
  private final boolean hasIdempotencyKey;

  /** It keeps only the start of the body, so that a waiting call does not hold all of it. */
  HttpTerms(String puzzle, byte[] body, boolean hasIdempotencyKey) {
    this.hasIdempotencyKey = hasIdempotencyKey;
    this.puzzle = puzzle;
    this.bodyStart = new String(body, 0, Math.min(body.length, TELLING_BYTES), ISO_8859_1);
  }

  int status(JobError error) {
    // Clients such as curl --retry repeat a 504 unasked, and with no receipt the change would
    // rerun.
    return hasIdempotencyKey && error.code().equals("DEADLINE_EXCEEDED")
        ? 409
        : Refusal.statusOf(error.code());
  }

  JobError reword(JobError error) {
    String message =
        switch (error.code()) {
          case "MALFORMED_JSON" -> whyNotJson(error.message());
          case "KEY_REQUIRED" ->
              "this command needs a name in the path; POST it to /v1/" + puzzle + "/NAME";
          case "IDEMPOTENCY_KEY_REUSED" ->
              "an earlier call to this path had the same Idempotency-Key and another request, so this one was not run; to retry, send that request again, and give only a new change a new Idempotency-Key";
          case "FORBIDDEN" -> "this token may only read here, so nothing was changed";
          case "DEADLINE_EXCEEDED" ->
              "the job was not run, because it reached a worker too late; " + adviceWhenLate();
          default -> error.message();
        };
    return new JobError(
        error.code(),
        error.field(),
        message,
        error.line(),
        error.column(),
        error.source(),
        error.version());
  }

  /** In place of the worker's own, which is for a caller who chooses the deadline. */
  private String adviceWhenLate() {
    return hasIdempotencyKey
        ? "an earlier call with this Idempotency-Key may have run, and its receipt may be gone, so read the state before you send the change again"
        : "you can send it again";
  }

  /** The content type says nothing: curl calls every body a form. */
  private String whyNotJson(String otherwise) {
    if (FORM.matcher(bodyStart).matches()) {
      return "the body is a form, not JSON; send one JSON object, as in curl -d '{\"name\":\"value\"}'";
    } else if (BARE_NAME.matcher(bodyStart).matches()) {
      return "the body's names lack JSON's double quotes, and a shell may have removed them; put the JSON in a file, and send it with curl -d @FILE";
    } else if (SINGLE_QUOTES.matcher(bodyStart).matches()) {
      return "the body has single quotes, which JSON does not take; use double quotes, and if your shell is in the way, send a file with curl -d @FILE";
    }
    return otherwise;
  }
}
