package dev.puzzleq.contracts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands on one grid, which the record's key names. */
public sealed interface Wallgrid<R> extends Request<R> {
  String PUZZLE = "wallgrid";

  /** The longest that a change's {@code by} may be. */
  int BY_CHARACTERS = 64;

  @Override
  default String puzzle() {
    return PUZZLE;
  }

  static Wallgrid<?> read(Value json) {
    Value op = json.get("op");
    return switch (op.asWord()) {
      case "create" -> readCreate(json);
      case "remove" -> readRemove(json);
      case "count" -> new Count();
      case "show" -> new Show();
      case "delete" -> readDelete(json);
      default -> throw op.expected("create, remove, count, show or delete");
    };
  }

  /** Who a change or its event says has made it. Typed languages send an empty text for nobody. */
  static @Nullable String readBy(Value json) {
    String by = json.has("by") ? json.get("by").asString() : "";
    if (by.codePointCount(0, by.length()) > BY_CHARACTERS) {
      throw json.get("by").invalid("has over " + BY_CHARACTERS + " characters; shorten it");
    }
    return by.isEmpty() ? null : by;
  }

  private static Create readCreate(Value json) {
    refuseFieldsOf("remove", json, "x", "y", "cells");
    return new Create(
        json.get("n").asInt(), json.has("replace") && json.get("replace").asBoolean());
  }

  private static Counting readRemove(Value json) {
    refuseFieldsOf("create", json, "n", "replace");
    json.oneOf("cells", "x");
    json.oneOf("cells", "y");
    Value cells = json.get("cells");
    // Beside cells that are null, x = y = 0 may be meant, and must not pass as an empty list.
    boolean many =
        json.has("cells")
            ? !json.sets("x") && !json.sets("y")
            : cells.isNull() && !json.has("x") && !json.has("y");
    return many
        ? new RemoveAll(cells.asList(Cell::read))
        : new Remove(json.get("x").asInt(), json.get("y").asInt());
  }

  private static Delete readDelete(Value json) {
    refuseFieldsOf("remove", json, "x", "y", "cells");
    refuseFieldsOf("create", json, "n", "replace");
    return new Delete();
  }

  /** Skipping another change's field could wipe a grid whose caller meant one cell. */
  private static void refuseFieldsOf(String otherOp, Value json, String... fields) {
    for (String field : fields) {
      if (json.sets(field)) {
        throw json.get(field)
            .invalid(
                "is not a field of %s; send \"op\":\"%s\" if you meant that, or leave %s out"
                    .formatted(json.get("op").asWord(), otherOp, field));
      }
    }
  }

  /** The commands that answer with the number of rooms. */
  sealed interface Counting extends Wallgrid<RoomCount> {
    @Override
    default RoomCount readResult(Value result) {
      return new RoomCount(result.get("rooms").asInt());
    }
  }

  record Create(int n, boolean replace) implements Wallgrid<Created> {
    @Override
    public void write(JsonOut out) {
      out.put("op", "create").put("n", n).put("replace", replace);
    }

    @Override
    public Created readResult(Value result) {
      return new Created(result.get("n").asInt(), result.get("rooms").asInt());
    }
  }

  record Remove(int x, int y) implements Counting {
    @Override
    public void write(JsonOut out) {
      out.put("op", "remove").put("x", x).put("y", y);
    }
  }

  /** Removes all of these cells or, if one cannot be removed, none. */
  record RemoveAll(List<Cell> cells) implements Counting {
    @Override
    public void write(JsonOut out) {
      out.put("op", "remove")
          .putList("cells", cells, (list, cell) -> list.addPair(cell.x(), cell.y()));
    }
  }

  record Count() implements Counting {
    @Override
    public void write(JsonOut out) {
      out.put("op", "count");
    }
  }

  record Show() implements Wallgrid<Shown> {
    @Override
    public void write(JsonOut out) {
      out.put("op", "show");
    }

    @Override
    public Shown readResult(Value result) {
      return new Shown(
          result.get("n").asInt(),
          result.get("rooms").asInt(),
          result.get("rows").asList(Value::asString));
    }
  }

  record Delete() implements Wallgrid<Deleted> {
    @Override
    public void write(JsonOut out) {
      out.put("op", "delete");
    }

    @Override
    public Deleted readResult(Value result) {
      return new Deleted(result.get("deleted").asBoolean());
    }
  }

  /** Column x of row y, both from 1. */
  record Cell(int x, int y) {
    public static Cell read(Value json) {
      List<Integer> pair = json.asList(Value::asInt);
      if (pair.size() != 2) {
        throw json.expected("a pair [x,y]");
      }
      return new Cell(pair.get(0), pair.get(1));
    }
  }

  record Created(int n, int rooms) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("n", n).put("rooms", rooms);
    }
  }

  record RoomCount(int rooms) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("rooms", rooms);
    }
  }

  /** Row 1 comes first; {@code #} is wall and {@code .} is floor. */
  record Shown(int n, int rooms, List<String> rows) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("n", n).put("rooms", rooms).putList("rows", rows, JsonOut::add);
    }
  }

  record Deleted(boolean deleted) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("deleted", deleted);
    }
  }
}
