package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.job.Handler;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "keys",
    description = "List, export or delete a puzzle's keys, as committed to its state topic.",
    footer = "  puzzleq keys tally --idle-for 30d --delete")
public final class KeysCommand extends KeyListing {
  @Parameters(
      index = "0",
      paramLabel = "PUZZLE",
      converter = PuzzleName.class,
      description = "A keyed puzzle.")
  String puzzle = "";

  @Parameters(index = "1..*", paramLabel = "KEY", description = "These keys alone, as listed.")
  Set<String> names = new LinkedHashSet<>();

  KeysCommand() {
    super("key", "key", "partition", "changed", "version", "keyBase64");
  }

  @Override
  public void run() {
    if (!(Puzzles.all().get(Puzzles.names().indexOf(puzzle)) instanceof Handler.Stateful keyed)) {
      throw new Exit(
          Exit.USAGE, puzzle + " keeps no state, so it has no keys; name a keyed puzzle");
    }
    run(keyed, names);
  }

  @Override
  List<Object> row(KeyScan.StoredKey key) {
    return List.of(
        Report.text(key.name()), key.partition(), key.changed(), key.version(), base64(key));
  }
}
