package dev.puzzleq.gateway;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Serves the page at {@code /}, from the files that the class path has in this package's folder.
 */
final class Page {
  private static final Pattern FILE = Pattern.compile("/(page/[a-z-]+\\.(html|js|css|svg))");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private static final String POLICY =
      String.join(
          "; ",
          "default-src 'none'",
          "script-src 'self'",
          "style-src 'self'",
          "img-src 'self'",
          "connect-src 'self'",
          "base-uri 'none'",
          "form-action 'none'",
          "frame-ancestors 'none'",
          "require-trusted-types-for 'script'");

  private Page() {}

  /** Returns false, and sends nothing, if the path names no file of the page. */
  static boolean serve(String path, Response response, Responder responder, Callback done)
      throws IOException {
    Matcher file = FILE.matcher(path.equals("/") ? "/page/index.html" : path);
    try (InputStream in = file.matches() ? Page.class.getResourceAsStream(file.group(1)) : null) {
      if (in == null) {
        return false;
      }
      response
          .getHeaders()
          .put("Content-Security-Policy", POLICY)
          .put("Referrer-Policy", "no-referrer")
          .put(HttpHeader.CACHE_CONTROL, "no-cache");
      String type = TYPES.get(file.group(2)) + "; charset=utf-8";
      responder.send(response, 200, type, in.readAllBytes(), done);
      return true;
    }
  }
}
