package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.PictureName;
import dev.puzzleq.contest.picture.GridPicture;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.handlers.wallgrid.GridSnapshot;
import dev.puzzleq.handlers.wallgrid.WallgridHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "grids",
    description = "List, draw, export or delete the grids, as committed to the state topic.",
    footer = {
      "  puzzleq grids --idle-for 30d",
      "  puzzleq grids castle --picture castle.svg",
      "  puzzleq grids --export > backup.jsonl"
    })
public final class GridsCommand extends KeyListing {
  @Parameters(
      paramLabel = "NAME",
      description = "These grids alone, as the listing names them, with rooms and floor cells.")
  Set<String> names = new LinkedHashSet<>();

  @Option(
      names = "--picture",
      paramLabel = "FILE",
      converter = PictureName.class,
      description = "Draw the one grid that is named, as SVG.")
  @Nullable Path picture;

  GridsCommand() {
    super(
        "grid", "name", "n", "partition", "rooms", "floorCells", "changed", "version", "keyBase64");
  }

  @Override
  public void run() {
    if (picture != null && names.size() != 1) {
      throw new Exit(Exit.USAGE, "--picture draws one grid; give exactly one NAME");
    }
    run(new WallgridHandler(), names);
  }

  @Override
  List<Object> row(KeyScan.StoredKey key) {
    GridSnapshot grid = GridSnapshot.of(key.entries());
    if (picture != null) {
      try {
        Files.writeString(picture, GridPicture.of(grid.rows()), UTF_8);
      } catch (IOException e) {
        throw Exit.cannot("write", picture, e);
      }
    }
    return List.of(
        Report.text(key.name()),
        grid.n(),
        key.partition(),
        names.isEmpty() ? Report.ABSENT : grid.rooms(),
        names.isEmpty() ? Report.ABSENT : grid.floorCells(),
        key.changed(),
        key.version(),
        base64(key));
  }
}
