package dev.puzzleq.api.internal;

import static java.util.Objects.requireNonNullElseGet;

import dev.puzzleq.api.KeyedPuzzle;
import dev.puzzleq.api.Puzzle;
import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.StatelessPuzzle;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.TypeFactory;

/** A user's puzzle, checked, that takes and gives JSON. */
public final class BoundPuzzle {
  /** No reply is larger than this, whatever its topic allows. */
  private static final int MOST_RESULT_BYTES = 2 * 1024 * 1024;

  /** The reply's {@code id}, and the fields that {@code submit} reads beside a request. */
  private static final Set<String> OWN_FIELDS =
      Set.of("id", "puzzle", "key", "keyBase64", "headers");

  private final Puzzle puzzle;
  private final String className;
  private final String name;
  private final Codec requests;
  private final Codec results;
  private final Set<String> requestFields;

  /** Throws {@link PuzzleFault} if the puzzle could never run. */
  public BoundPuzzle(Puzzle puzzle) {
    this.puzzle = puzzle;
    className = puzzle.getClass().getName();
    if (puzzle instanceof KeyedPuzzle == puzzle instanceof StatelessPuzzle) {
      throw new PuzzleFault(className + " must implement one of KeyedPuzzle and StatelessPuzzle");
    }
    name = checked(puzzle.name());
    TypeFactory types = Mappers.REQUESTS.small.getTypeFactory();
    JavaType[] arguments =
        types.findTypeParameters(
            types.constructType(puzzle.getClass()),
            isKeyed() ? KeyedPuzzle.class : StatelessPuzzle.class);
    if (arguments.length != 2) {
      throw new PuzzleFault(
          className + " must name its records, as in `implements KeyedPuzzle<Add, Total>`");
    }
    try {
      requests = new Codec(Mappers.REQUESTS, arguments[0]);
      results = new Codec(Mappers.REQUESTS, arguments[1]);
    } catch (PuzzleFault fault) {
      throw new PuzzleFault(className + ": " + fault.getMessage(), fault);
    }
    requestFields = requests.fields();
    refuseClashes();
  }

  private String checked(@Nullable String given) {
    String fault;
    if (given == null || !given.matches("[a-z]([a-z0-9-]{0,38}[a-z0-9])?")) {
      fault = "use 1 to 40 lower-case letters, digits and inner dashes, starting with a letter";
    } else if (given.matches("replies|tx|dead-letters|.*-slow")) {
      fault = "puzzleq's own topics and ids use that name, so choose another";
    } else {
      return given;
    }
    throw new PuzzleFault(className + " cannot have the name '" + given + "': " + fault);
  }

  private void refuseClashes() {
    for (String field : requestFields) {
      boolean isCondition = isKeyed() && field.replaceAll("[_-]", "").equalsIgnoreCase("ifVersion");
      if (isCondition || OWN_FIELDS.contains(field)) {
        throw clash(requests, field, "in every request");
      }
    }
    for (String field : isKeyed() ? results.fields() : Set.<String>of()) {
      if (JobState.EVENT_FIELDS.contains(field)) {
        throw clash(results, field, "in events, which are made from results");
      }
    }
  }

  private PuzzleFault clash(Codec record, String field, String where) {
    return new PuzzleFault(
        "%s: %s has a field named %s, and puzzleq uses that name %s; rename the field"
            .formatted(className, record, field, where));
  }

  public String name() {
    return name;
  }

  public boolean isKeyed() {
    return puzzle instanceof KeyedPuzzle;
  }

  public Class<?> puzzleClass() {
    return puzzle.getClass();
  }

  /** The mapper that binds both types. */
  public JsonMapper mapper() {
    return Mappers.REQUESTS.large;
  }

  public JavaType requestType() {
    return requests.type();
  }

  public JavaType resultType() {
    return results.type();
  }

  public Set<String> requestFields() {
    return requestFields;
  }

  /** Throws {@link Rejection} if the JSON does not fit the request's record. */
  public Object readRequest(byte[] json) {
    return requests.read(json);
  }

  /** The same for a request that has been parsed, given as its tokens and as its text. */
  public Object readRequest(Consumer<JsonGenerator> tokens, Supplier<byte[]> json) {
    return requireNonNullElseGet(requests.tryRead(tokens), () -> readRequest(json.get()));
  }

  @SuppressWarnings("unchecked") // the request was read as the puzzle's own type
  public byte[] handle(Object request) {
    return written(((StatelessPuzzle<Object, ?>) puzzle).handle(request));
  }

  @SuppressWarnings("unchecked") // likewise
  public byte[] handle(Object request, JobState state) {
    Object result = ((KeyedPuzzle<Object, ?>) puzzle).handle(request, state);
    byte[] stored = state.jsonOf(result);
    return stored == null ? written(result) : stored;
  }

  private byte[] written(@Nullable Object result) {
    if (result == null) {
      throw new PuzzleFault(className + " returned null; return a " + results);
    }
    byte[] json = results.write(result);
    if (json.length > MOST_RESULT_BYTES) {
      throw Rejection.limitExceeded(
          "the result %s takes %d bytes as JSON, and no reply may have over %d; return less in one job"
              .formatted(results, json.length, MOST_RESULT_BYTES));
    }
    return json;
  }
}
