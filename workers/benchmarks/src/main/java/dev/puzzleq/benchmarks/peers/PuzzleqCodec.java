package dev.puzzleq.benchmarks.peers;

import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.handlers.diagonals.DiagonalsHandler;

/** The workers' own reader and writer, so that a peer differs from puzzleq only in its engine. */
final class PuzzleqCodec implements Codec {
  private final DiagonalsHandler diagonals = new DiagonalsHandler();

  @Override
  public byte[] diagonals(byte[] request) {
    JsonIn json = JsonIn.read(request);
    return reply(json, Diagonals.PUZZLE, diagonals.handle(json.root()));
  }

  @Override
  public byte[] wallgrid(String name, byte[] request, Grids grids) {
    JsonIn json = JsonIn.read(request);
    return reply(json, Wallgrid.PUZZLE, run(name, Wallgrid.read(json.root()), grids));
  }

  private static byte[] reply(JsonIn request, String puzzle, Message result) {
    return Envelope.ok(request.id(), puzzle, 0, false, JsonOut.bytes(result));
  }

  private static Message run(String name, Wallgrid<?> command, Grids grids) {
    if (command instanceof Wallgrid.Create create) {
      grids.create(name, create.n());
      return new Wallgrid.Created(create.n(), 0);
    }
    return new Wallgrid.RoomCount(
        command instanceof Wallgrid.Remove remove
            ? grids.remove(name, remove.x(), remove.y())
            : grids.count(name));
  }
}
