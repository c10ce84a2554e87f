package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.api.KeyedPuzzle;
import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.State;
import dev.puzzleq.handlers.typed.TypedHandler;
import dev.puzzleq.runtime.job.Handler;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the runtime's simulation, from its test jar, on a puzzle that knows only the public API. */
@Execution(ExecutionMode.CONCURRENT)
class OwnPuzzleSimulationTest {
  /** It puts its state before it fails, so that a failure has something to undo. */
  public static final class Counter implements KeyedPuzzle<Counter.Command, Counter.Count> {
    public record Command(String op) {}

    public record Count(int tally) {}

    public record Counted(int by) {}

    @Override
    public String name() {
      return "tally";
    }

    @Override
    public Count handle(Command command, State state) {
      var count = new Count(state.get(Count.class).map(Count::tally).orElse(0) + 1);
      if (count.tally() == 1 && command.op().equals("add to some")) {
        throw Rejection.notFound("there is no tally");
      }
      state.put(count);
      state.publish(new Counted(1));
      switch (command.op()) {
        case "clear" -> state.delete();
        case "fail: reject" -> throw Rejection.invalid("as asked");
        case "fail: throw" -> throw new IllegalStateException("as asked");
        default -> {}
      }
      return count;
    }
  }

  @ParameterizedTest
  @EnumSource(EveryCallFailsTest.Fault.class)
  void guaranteesHoldWhicheverCallIsStruck(EveryCallFailsTest.Fault fault) {
    var handler = (Handler.Stateful) TypedHandler.of(new Counter());

    assertThat(EveryCallFailsTest.strikeEachCall(fault, 0, true, handler))
        .contains("poll state", "send", "commitTransaction", "after commitTransaction");
  }
}
