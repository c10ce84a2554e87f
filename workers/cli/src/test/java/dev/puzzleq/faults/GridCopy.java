package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.GridEvent;
import dev.puzzleq.contracts.Wallgrid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What a follower knows of a grid, from one snapshot and the digs after it. */
final class GridCopy {
  /** Who opened each cell, by the events. */
  final Map<Wallgrid.Cell, String> credits = new HashMap<>();

  final long firstVersion;

  private final char[][] rows;
  private long version;
  private int rooms;

  /** Each change must have dug one cell, so that an event's cells tell where it leads from. */
  GridCopy(List<GridEvent> events) {
    assertThat(events.get(0)).isInstanceOf(GridEvent.Snapshot.class);
    var snapshot = (GridEvent.Snapshot) events.get(0);
    firstVersion = snapshot.version();
    version = firstVersion;
    rooms = snapshot.rooms();
    rows = snapshot.rows().stream().map(String::toCharArray).toArray(char[][]::new);
    for (GridEvent event : events.subList(1, events.size())) {
      assertThat(event.getClass()).isEqualTo(GridEvent.Removed.class);
      apply((GridEvent.Removed) event);
    }
  }

  private void apply(GridEvent.Removed event) {
    assertThat(event.version() - event.cells().size()).as("where it leads from").isEqualTo(version);
    for (Wallgrid.Cell cell : event.cells()) {
      rows[cell.y() - 1][cell.x() - 1] = '.';
      credits.put(cell, event.by());
    }
    version = event.version();
    rooms = event.rooms();
  }

  /** A stream's events as Java has them. Each {@code previous} must be the version before it. */
  static List<GridEvent> read(List<JsonNode> stream) {
    var events = new ArrayList<GridEvent>();
    for (JsonNode json : stream) {
      long version = json.get("version").asLong();
      int rooms = json.get("rooms").asInt();
      if (json.get("op").asString().equals("snapshot")) {
        List<String> rows = json.get("rows").valueStream().map(JsonNode::asString).toList();
        events.add(new GridEvent.Snapshot(version, json.get("n").asInt(), rooms, rows));
      } else {
        assertThat(json.get("previous").asLong())
            .isEqualTo(events.get(events.size() - 1).version());
        List<Wallgrid.Cell> cells =
            json.get("cells")
                .valueStream()
                .map(pair -> new Wallgrid.Cell(pair.get(0).asInt(), pair.get(1).asInt()))
                .toList();
        events.add(new GridEvent.Removed(version, cells, rooms, json.get("by").asString()));
      }
    }
    return events;
  }

  Wallgrid.Shown shown() {
    return new Wallgrid.Shown(rows.length, rooms, Arrays.stream(rows).map(String::new).toList());
  }
}
