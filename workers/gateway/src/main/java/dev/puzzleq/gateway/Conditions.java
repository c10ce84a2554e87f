package dev.puzzleq.gateway;

import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Request;

/** Refuses a condition that is not in the body, since the change would run without it. */
final class Conditions {
  private static final List<String> HEADERS =
      List.of("If-Match", "If-None-Match", "If-Unmodified-Since");
  private static final Pattern IN_QUERY = Pattern.compile("(?i)(^|&)if[-_]?version(=|&|$)");

  private Conditions() {}

  static void refuseOutsideBody(Request request) {
    for (String header : HEADERS) {
      if (request.getHeaders().contains(header)) {
        throw refusal("the header " + header);
      }
    }
    String query = request.getHttpURI().getQuery();
    if (query != null && IN_QUERY.matcher(query).find()) {
      throw refusal("the query");
    }
  }

  private static Refusal refusal(String place) {
    return new Refusal(
        400,
        "BAD_REQUEST",
        place + " cannot hold a condition; put it in the body, as in \"ifVersion\":7");
  }
}
