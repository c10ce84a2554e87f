package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Versions;
import java.net.URLDecoder;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.server.Request;

/** Refuses a condition that is not in the body, since the change would run without it. */
final class Conditions {
  /** Caches send these, and HTTP has a server ignore them on a POST. */
  private static final Set<String> FOR_GET = Set.of("if-modified-since", "if-range");

  private Conditions() {}

  static void refuseOutsideBody(Request request) {
    for (HttpField header : request.getHeaders()) {
      if (Versions.looksLikeCondition(header.getName())
          && !FOR_GET.contains(header.getLowerCaseName())) {
        throw refusal("the header " + header.getName());
      }
    }
    String query = request.getHttpURI().getQuery();
    if (query != null
        && Stream.of(query.split("&"))
            .map(Conditions::name)
            .anyMatch(Versions::looksLikeCondition)) {
      throw refusal("the query");
    }
  }

  private static String name(String parameter) {
    String name = parameter.split("=", 2)[0];
    try {
      return URLDecoder.decode(name, UTF_8);
    } catch (IllegalArgumentException strayPercentSign) {
      return name;
    }
  }

  private static Refusal refusal(String place) {
    return new Refusal(
        400,
        "BAD_REQUEST",
        place + " cannot hold a condition; put it in the body, as in \"ifVersion\":7");
  }
}
