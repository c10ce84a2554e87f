package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.handlers.wallgrid.StoredGrid;
import dev.puzzleq.runtime.state.StateFormat;
import java.util.Collection;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Bytes;

/** A grid, as far as its header tells. */
record GridListing(String name, int n, int partition) {
  /** In the order of their names. */
  static Collection<GridListing> readAll(Connection connection) {
    var grids = new TreeMap<Bytes, GridListing>();
    connection.scan(
        connection.topics().state(Wallgrid.PUZZLE),
        2000,
        record -> {
          if (StateFormat.read(record) instanceof StateFormat.Entry entry && entry.index() == 0) {
            if (entry.value() == null) {
              grids.remove(entry.name());
            } else {
              grids.put(
                  entry.name(),
                  new GridListing(
                      Report.text(entry.name().get()),
                      StoredGrid.size(entry.value().get()),
                      record.partition()));
            }
          }
        });
    return grids.values();
  }
}
