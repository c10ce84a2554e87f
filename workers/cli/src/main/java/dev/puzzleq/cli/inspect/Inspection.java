package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.Message;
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
      Stdout.line(Report.json(asJson));
    } else {
      asTables.run();
    }
    Stdout.flush();
  }
}
