package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Fields;
import java.io.StringWriter;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Writes a request as one line of input for {@code submit}. */
final class SubmitJob {
  /** PowerShell's {@code >} reads output in the console's code page, which only ASCII survives. */
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  /** What {@code submit} reads. A request that came through it still has these fields. */
  private static final Set<String> ROUTING = Set.of("puzzle", "key", "keyBase64", "headers");

  private SubmitJob() {}

  /** The request must be one JSON object. */
  static String of(
      String puzzle, byte @Nullable [] key, Map<String, String> headers, byte[] request) {
    var line = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), line)) {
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
      String object = new String(Fields.without(ROUTING, request), UTF_8);
      String fields = object.substring(1, object.length() - 1);
      if (!fields.isEmpty()) {
        out.writeRaw("," + fields);
      }
      out.writeEndObject();
    }
    return Printable.of(line.toString());
  }

  static String base64(byte[] key) {
    return new String(Base64.getEncoder().encode(key), UTF_8);
  }
}
