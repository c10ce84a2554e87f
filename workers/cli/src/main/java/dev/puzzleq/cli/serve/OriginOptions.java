package dev.puzzleq.cli.serve;

import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The web pages that may call a gateway. */
final class OriginOptions {
  private static final Pattern ORIGIN =
      Pattern.compile("[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\\[[0-9a-f]*:[0-9a-f:]+])(:\\d{1,5})?");

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      split = ",",
      description = "Let pages at these origins call the gateway, such as http://localhost:3000.")
  List<String> given = List.of();

  List<String> origins() {
    return given.stream().map(OriginOptions::asBrowsersSpellIt).toList();
  }

  private static String asBrowsersSpellIt(String given) {
    String origin =
        given
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceFirst("/$", "")
            .replaceFirst("^(http:.*):80$|^(https:.*):443$", "$1$2");
    Exit.refuse(
        !ORIGIN.matcher(origin).matches(),
        "--allow-origin %s is no origin; give a scheme, a host and perhaps a port, with no path or wildcard, as in http://localhost:3000"
            .formatted(Printable.quote(given)));
    return origin;
  }
}
