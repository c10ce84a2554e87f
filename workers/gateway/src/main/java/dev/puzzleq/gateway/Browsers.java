package dev.puzzleq.gateway;

import static java.util.stream.Collectors.toSet;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Printable;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.handler.CrossOriginHandler;

/**
 * Which web pages may call. Any page can make its visitor's browser send a request to this port,
 * and can point its own domain here to pass for the gateway's own page. A token stops both, so the
 * refusals are for a gateway that has none.
 */
final class Browsers {
  /** Judged by spelling alone: a page's own domain can be made to resolve to loopback. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[[0:]+:0*1]");

  /** An address, or a name that nobody can register in the public DNS. */
  private static final Pattern PRIVATE_HOST =
      Pattern.compile("(?i)[\\d.]+|\\[.*]|[^.]+|.+\\.(local|internal|svc)\\.?");

  private final GatewaySettings settings;

  Browsers(GatewaySettings settings) {
    this.settings = settings;
  }

  /** It adds the headers, and leaves every response, a preflight's too, to the routes. */
  CrossOriginHandler cors() {
    var cors = new CrossOriginHandler();
    cors.setAllowedOriginPatterns(settings.origins().stream().map(Pattern::quote).collect(toSet()));
    cors.setAllowCredentials(false);
    cors.setAllowedMethods(Set.of("GET", "POST"));
    cors.setAllowedHeaders(JobHeaders.FROM_PAGES);
    cors.setExposedHeaders(Set.of("Idempotent-Replayed", "Retry-After"));
    cors.setPreflightMaxAge(Duration.ofMinutes(10));
    cors.setDeliverPreflightRequests(true);
    return cors;
  }

  void refuseStrangers(HttpFields headers, String host) {
    if (!settings.tokens().isEmpty()) {
      return;
    }
    String origin = headers.get(HttpHeader.ORIGIN);
    if (origin != null && !settings.origins().contains(origin) && !isOwn(origin, headers, host)) {
      throw forbidden("the Origin header names the page " + Printable.quote(origin));
    }
    if (settings.isOnLoopback() && !isExpected(host)) {
      throw forbidden("the Host header names " + Printable.quote(host) + ", not localhost");
    }
  }

  /**
   * A page's GET has no {@code Origin} if it is for the page's own domain, or for an image or a
   * frame. So off loopback too, only the host's name tells a program from a stranger's page.
   */
  void refuseStrangersStream(HttpFields headers, String host) {
    if (!settings.tokens().isEmpty() || headers.contains(HttpHeader.ORIGIN)) {
      return;
    }
    if (String.valueOf(headers.get("Sec-Fetch-Site")).endsWith("-site")) {
      throw forbidden("the request comes from a page at another origin");
    }
    if (!isExpected(host) && !PRIVATE_HOST.matcher(host).matches()) {
      throw forbidden("the Host header names " + Printable.quote(host) + ", which a page may own");
    }
  }

  private static boolean isOwn(String origin, HttpFields headers, String host) {
    String authority = headers.get(HttpHeader.HOST);
    return LOCAL_HOST.matcher(host).matches()
        && List.of("http://" + authority, "https://" + authority).contains(origin);
  }

  private boolean isExpected(String host) {
    return LOCAL_HOST.matcher(host).matches()
        || host.equalsIgnoreCase(settings.address().getHostString())
        || settings.origins().stream()
            .anyMatch(it -> host.equalsIgnoreCase(URI.create(it).getHost()));
  }

  private static Refusal forbidden(String cause) {
    return Refusal.of(
        ErrorCode.FORBIDDEN,
        cause + "; start the gateway with --allow-origin for it, or with --token-file");
  }
}
