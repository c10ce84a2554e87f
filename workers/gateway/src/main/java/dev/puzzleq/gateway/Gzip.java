package dev.puzzleq.gateway;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/**
 * Compresses a large body whole, before it is written. A caller who stalls then holds only bytes
 * that {@link Transfers} counts, and no deflater.
 */
final class Gzip {
  /** A smaller body fits one packet as it is. */
  private static final int LEAST_BYTES = 1400;

  private Gzip() {}

  /** Returns the body to send, and sets the response's headers to match. */
  static byte[] ifWanted(byte[] body, HttpFields request, HttpFields.Mutable response) {
    if (body.length < LEAST_BYTES) {
      return body;
    }
    response.ensureField(new HttpField(HttpHeader.VARY, HttpHeader.ACCEPT_ENCODING.asString()));
    // A wildcard speaks only for codings that are not named. The list leaves out those with q=0.
    String coding = namesGzip(request) ? "gzip" : "*";
    if (request.getQualityCSV(HttpHeader.ACCEPT_ENCODING).stream()
        .noneMatch(coding::equalsIgnoreCase)) {
      return body;
    }
    response.put(HttpHeader.CONTENT_ENCODING, "gzip");
    return compress(body);
  }

  private static boolean namesGzip(HttpFields request) {
    return request.getValuesList(HttpHeader.ACCEPT_ENCODING).stream()
        .anyMatch(codings -> codings.matches("(?i).*gzip.*"));
  }

  /** At the fastest level, since this runs on the thread that reads all replies. */
  private static byte[] compress(byte[] body) {
    var packed = new ByteArrayOutputStream();
    try (var gzip =
        new GZIPOutputStream(packed, 8192) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        }) {
      gzip.write(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
