package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.internal.Printable;
import java.io.StringWriter;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Writes a request as one line of input for {@code submit}. */
final class SubmitJob {
  private static final JsonFactory JSON = new JsonFactory();

  /** What {@code submit} reads. A request that came through it still has these fields. */
  private static final Set<String> ROUTING = Set.of("puzzle", "key", "keyBase64", "headers");

  private SubmitJob() {}

  static String of(Request<?> request, byte[] key) {
    return of(request.puzzle(), key, Map.of(), JsonOut.bytes(request));
  }

  /** The request must be one JSON object. */
  static String of(
      String puzzle, byte @Nullable [] key, Map<String, String> headers, byte[] request) {
    var line = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), line);
        JsonParser in = JSON.createParser(ObjectReadContext.empty(), request)) {
      out.writeStartObject().writeStringProperty("puzzle", puzzle);
      if (key != null) {
        Report.utf8(key)
            .ifPresentOrElse(
                text -> out.writeStringProperty("key", text),
                () -> out.writeStringProperty("keyBase64", base64(key)));
      }
      if (!headers.isEmpty()) {
        out.writeObjectPropertyStart("headers");
        headers.forEach(out::writeStringProperty);
        out.writeEndObject();
      }
      copyFields(in, out);
      out.writeEndObject();
    }
    return Printable.of(line.toString());
  }

  static String base64(byte[] key) {
    return new String(Base64.getEncoder().encode(key), UTF_8);
  }

  /** Numbers are copied as they were written, since the workers read them exactly. */
  private static void copyFields(JsonParser in, JsonGenerator out) {
    in.nextToken();
    for (String name = in.nextName(); name != null; name = in.nextName()) {
      in.nextToken();
      if (ROUTING.contains(name)) {
        in.skipChildren();
        continue;
      }
      out.writeName(name);
      copyToken(in, out);
      while (in.streamReadContext().getNestingDepth() > 1) {
        in.nextToken();
        copyToken(in, out);
      }
    }
  }

  private static void copyToken(JsonParser in, JsonGenerator out) {
    if (in.currentToken().isNumeric()) {
      out.writeNumber(in.getString());
    } else {
      out.copyCurrentEvent(in);
    }
  }
}
