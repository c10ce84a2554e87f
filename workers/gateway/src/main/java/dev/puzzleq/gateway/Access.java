package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Printable;
import java.security.MessageDigest;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/** What one caller may do: the lines of the token file that have its token. */
record Access(List<Token> lines) {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.+)");
  private static final Access ANYTHING = new Access(List.of(new Token("", true, "")));

  static Access of(HttpFields headers, List<Token> tokens) {
    if (tokens.isEmpty()) {
      return ANYTHING;
    }
    Matcher bearer = BEARER.matcher(String.valueOf(headers.get(HttpHeader.AUTHORIZATION)));
    if (!bearer.matches()) {
      throw new Refusal(401, "UNAUTHORIZED", "send a token, as in Authorization: Bearer TOKEN");
    }
    byte[] given = bearer.group(1).getBytes(UTF_8);
    // isEqual takes the same time wherever the first difference is.
    List<Token> lines =
        tokens.stream()
            .filter(it -> MessageDigest.isEqual(given, it.secret().getBytes(UTF_8)))
            .toList();
    if (lines.isEmpty()) {
      throw new Refusal(401, "UNAUTHORIZED", "the bearer token is not in the gateway's token file");
    }
    return new Access(lines);
  }

  /** A job reaches no key but its record's, which is the path's, whatever the body says. */
  void requireReach(byte @Nullable [] key) {
    if (key != null && lines.stream().noneMatch(it -> it.reaches(key))) {
      List<String> prefixes = lines.stream().map(it -> Printable.quote(it.prefix())).toList();
      throw Refusal.of(
          ErrorCode.FORBIDDEN,
          "this token is only for keys that start with " + String.join(" or ", prefixes));
    }
  }

  /** A change with no key, as in a restore, touches many keys, so no prefix is enough for it. */
  boolean mayChange(byte @Nullable [] key) {
    byte[] named = requireNonNullElse(key, new byte[0]);
    return lines.stream().anyMatch(it -> it.mayWrite() && it.reaches(named));
  }
}
