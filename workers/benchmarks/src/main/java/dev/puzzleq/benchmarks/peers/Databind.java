package dev.puzzleq.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.solvers.diagonals.Polygons;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** The peers' messages, bound to records by Jackson. They check less than puzzleq does. */
final class Databind implements Codec {
  record Values(long id, List<Long> diagonals) {}

  record Sides(List<Long> sides, long sum) {}

  record Command(
      long id, String op, @Nullable Integer n, @Nullable Integer x, @Nullable Integer y) {}

  record Created(int n, int rooms) {}

  record Count(int rooms) {}

  record Reply(long id, String puzzle, String status, Object result) {}

  private static final JsonMapper MAPPER = new JsonMapper();
  private static final ObjectReader VALUES = MAPPER.readerFor(Values.class);
  private static final ObjectReader COMMAND = MAPPER.readerFor(Command.class);
  private static final ObjectWriter REPLY = MAPPER.writerFor(Reply.class);

  @Override
  public byte[] diagonals(byte[] request) {
    Values job = VALUES.readValue(request);
    var sides = new ArrayList<Long>(job.diagonals().size());
    long sum = 0;
    for (long diagonals : job.diagonals()) {
      long side = Polygons.sides(diagonals);
      sides.add(side);
      sum += side;
    }
    return reply(job.id(), Diagonals.PUZZLE, new Sides(sides, sum));
  }

  @Override
  public byte[] wallgrid(String name, byte[] request, Grids grids) {
    Command command = COMMAND.readValue(request);
    Object result =
        switch (command.op()) {
          case "create" -> {
            grids.create(name, requireNonNull(command.n()));
            yield new Created(command.n(), 0);
          }
          case "remove" ->
              new Count(
                  grids.remove(name, requireNonNull(command.x()), requireNonNull(command.y())));
          default -> new Count(grids.count(name));
        };
    return reply(command.id(), Wallgrid.PUZZLE, result);
  }

  static byte[] reply(long id, String puzzle, Object result) {
    return REPLY.writeValueAsBytes(new Reply(id, puzzle, "ok", result));
  }
}
