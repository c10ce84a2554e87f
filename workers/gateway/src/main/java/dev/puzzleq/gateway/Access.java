package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.internal.Printable;
import java.security.MessageDigest;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/** Who may call: the holder of a token or, if there are no tokens, anyone but a web page. */
final class Access {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.+)");

  /** Judged by spelling alone: a page's own domain can be made to resolve to loopback. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[[0:]+:0*1]");

  private final GatewaySettings settings;
  private final List<byte[]> tokens;

  Access(GatewaySettings settings) {
    this.settings = settings;
    this.tokens = settings.tokens().stream().map(token -> token.getBytes(UTF_8)).toList();
  }

  /**
   * Any web page can make its visitor's browser send a POST to this port, but the browser adds
   * {@code Origin}. A page that has pointed its own domain here shows that domain as the host.
   */
  void refuseWebPages(HttpFields headers, String host) {
    if (!tokens.isEmpty()) {
      return;
    }
    if (headers.contains(HttpHeader.ORIGIN)) {
      throw forbidden("the request has an Origin header, as a web page's has");
    }
    boolean local =
        LOCAL_HOST.matcher(host).matches()
            || host.equalsIgnoreCase(settings.address().getHostString());
    if (settings.isOnLoopback() && !local) {
      throw forbidden("the Host header names " + Printable.quote(host) + ", not localhost");
    }
  }

  void requireToken(HttpFields headers) {
    if (tokens.isEmpty()) {
      return;
    }
    Matcher bearer = BEARER.matcher(String.valueOf(headers.get(HttpHeader.AUTHORIZATION)));
    if (!bearer.matches()) {
      throw new Refusal(401, "UNAUTHORIZED", "send a token, as in Authorization: Bearer TOKEN");
    }
    byte[] given = bearer.group(1).getBytes(UTF_8);
    // isEqual takes the same time wherever the first difference is.
    if (tokens.stream().noneMatch(token -> MessageDigest.isEqual(given, token))) {
      throw new Refusal(401, "UNAUTHORIZED", "the bearer token is not in the gateway's token file");
    }
  }

  private static Refusal forbidden(String cause) {
    return new Refusal(
        403, "FORBIDDEN", cause + "; only a gateway with --token-file takes such requests");
  }
}
