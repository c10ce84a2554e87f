package dev.puzzleq.contracts.wire;

import java.io.ByteArrayOutputStream;
import java.util.Set;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Edits a JSON object that {@link JsonIn} has accepted. */
public final class Fields {
  private static final JsonFactory FACTORY = new JsonFactory();

  private Fields() {}

  /** The object in compact form without these top-level fields. Numbers keep their spelling. */
  public static byte[] without(Set<String> names, byte[] object) {
    var bytes = new ByteArrayOutputStream(object.length);
    try (JsonParser in = Parsers.of(object, object.length);
        JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.PROPERTY_NAME
            && in.streamReadContext().getNestingDepth() == 1
            && names.contains(in.currentName())) {
          in.nextToken();
          in.skipChildren();
        } else if (token.isNumeric()) {
          out.writeNumber(in.getString());
        } else {
          out.copyCurrentEvent(in);
        }
      }
    }
    return bytes.toByteArray();
  }
}
