package dev.puzzleq.handlers.typed;

import dev.puzzleq.api.Puzzle;
import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.internal.BoundPuzzle;
import dev.puzzleq.api.internal.PuzzleFault;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.runtime.job.Handler;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the handlers of users' stateless and keyed puzzles share. */
public abstract class TypedHandler {
  final BoundPuzzle puzzle;

  TypedHandler(BoundPuzzle puzzle) {
    this.puzzle = puzzle;
  }

  /** Throws {@link PuzzleFault} if the puzzle could never run. */
  public static Handler of(Puzzle puzzle) {
    var bound = new BoundPuzzle(puzzle);
    return bound.isKeyed() ? new KeyedHandler(bound) : new StatelessHandler(bound);
  }

  public String name() {
    return puzzle.name();
  }

  public Set<String> requestFields() {
    return puzzle.requestFields();
  }

  public BoundPuzzle bound() {
    return puzzle;
  }

  /**
   * Runs the user's code, and turns what it throws into the engine's errors. The engine itself
   * deals with a plain exception.
   */
  final Message answer(Supplier<byte[]> job) {
    try {
      byte[] result = job.get();
      return out -> out.putFieldsOf(result);
    } catch (Rejection rejection) {
      throw error(ErrorCode.valueOf(rejection.code()), rejection.field().orElse(null), rejection);
    } catch (PuzzleFault fault) {
      throw logged(fault);
    } catch (OutOfMemoryError full) {
      // Left to the engine, it would end each worker that takes this job over.
      String message =
          puzzle.puzzleClass().getName()
              + " ran out of memory; bound what a request can ask for, or raise the heap";
      throw logged(new PuzzleFault(message, full));
    }
  }

  private RuntimeException logged(PuzzleFault fault) {
    RuntimeException error = error(ErrorCode.INTERNAL, null, fault);
    LoggerFactory.getLogger(TypedHandler.class)
        .error("a job of {} failed: {}", name(), error.getMessage(), fault.getCause());
    return error;
  }

  private static RuntimeException error(ErrorCode code, @Nullable String field, Exception why) {
    return new dev.puzzleq.contracts.wire.Rejection(
        code, field == null ? null : shown(field), shown(String.valueOf(why.getMessage())), 0, 0);
  }

  private static String shown(String text) {
    return Printable.of(Printable.cut(text, Limits.MESSAGE_CHARACTERS));
  }

  private static final class StatelessHandler extends TypedHandler implements Handler.Stateless {
    StatelessHandler(BoundPuzzle puzzle) {
      super(puzzle);
    }

    @Override
    public Message handle(Value request) {
      return answer(() -> puzzle.handle(puzzle.readRequest(request::writeTo, request::asJson)));
    }
  }
}
