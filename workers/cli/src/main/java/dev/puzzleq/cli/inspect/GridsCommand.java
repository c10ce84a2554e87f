package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import picocli.CommandLine.Command;

@Command(
    name = "grids",
    description = "List the grids, as committed to the state topic.",
    footer = "  puzzleq grids --json")
public final class GridsCommand extends Inspection {
  @Override
  public void run() {
    var report = new Report("name", "n", "partition");
    Connection.use(kafka, GridListing::readAll)
        .forEach(grid -> report.add(grid.name(), grid.n(), grid.partition()));
    print(out -> report.write(out, "grids"), () -> report.printTable("No grids."));
  }
}
