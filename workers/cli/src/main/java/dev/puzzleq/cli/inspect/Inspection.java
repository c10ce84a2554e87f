package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.internal.JsonOut;
import dev.puzzleq.contracts.internal.Message;
import dev.puzzleq.contracts.internal.Printable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the operator's commands share: their options, and the choice of table or JSON. */
abstract class Inspection implements Runnable {
  @Option(
      names = "--json",
      fallbackValue = "true",
      description = "Print one JSON object, for scripts.")
  boolean json;

  @Mixin ClientOptions kafka = new ClientOptions();

  void print(Message asJson, Runnable asTables) {
    if (json) {
      Stdout.line(Printable.of(new String(JsonOut.bytes(asJson), UTF_8)));
    } else {
      asTables.run();
    }
    Stdout.flush();
  }
}
