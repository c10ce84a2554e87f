package dev.puzzleq.handlers.typed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.api.KeyedPuzzle;
import dev.puzzleq.api.State;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.Staged;
import dev.puzzleq.runtime.state.Store;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A user's puzzle on the engine's own store. */
class KeyedHandlerTest {
  record Add(long add) {}

  record Total(long total) {}

  /** A total of 0 is deleted, and one below that is a bug. */
  static final class Counter implements KeyedPuzzle<Add, Total> {
    @Override
    public String name() {
      return "counter";
    }

    @Override
    public Total handle(Add request, State state) {
      state.put(new Total(state.get(Total.class).map(Total::total).orElse(0L) + request.add()));
      Total total = state.get(Total.class).orElseThrow();
      if (total.total() < 0) {
        throw new IllegalStateException("after the put");
      } else if (total.total() == 0) {
        state.delete();
        assertThat(state.get(Total.class)).isEmpty();
      }
      return total;
    }
  }

  private final Handler.Stateful handler = (Handler.Stateful) TypedHandler.of(new Counter());
  private final Store store = new Store(handler::footprint, 1 << 20);

  private static Value json(String text) {
    return JsonIn.readAsWritten(text.replace('\'', '"').getBytes(UTF_8)).root();
  }

  private String job(Function<Entries, Message> work) {
    Staged entries = store.stage(new byte[] {'k'});
    String result = new String(JsonOut.bytes(work.apply(entries)), UTF_8).replace('"', '\'');
    assertThat(entries.keep(1 << 20, 0)).isTrue();
    return result;
  }

  private String add(long amount) {
    return job(entries -> handler.handle(json("{'add':" + amount + "}"), access -> entries));
  }

  @Test
  void noJobSeesARecordThatWasUndoneReplacedOrDeleted() {
    add(5);
    store.commit();
    assertThatThrownBy(() -> add(-6)).hasMessage("after the put");
    assertThat(add(1)).isEqualTo("{'total':6}");
    store.rollBack();
    assertThat(add(2)).isEqualTo("{'total':7}");
    job(entries -> handler.restore(json("{'total':40}"), entries));
    assertThat(add(-40)).isEqualTo("{'total':0}");
    assertThat(add(1)).isEqualTo("{'total':1}");
  }

  @Test
  void aRequestIsBoundAlikeHoweverItsNumberIsSpelt() {
    for (String one : List.of("1", "1.0", "1e0", "'1'")) {
      job(entries -> handler.handle(json("{'add':" + one + ",'other':[{}]}"), access -> entries));
    }
    assertThat(add(5_000_000_000L)).isEqualTo("{'total':5000000004}");

    for (String misfit : List.of("1.5", "null", "true", "[1]", "'x'", "9223372036854775808")) {
      assertThatThrownBy(() -> handler.handle(json("{'add':" + misfit + "}"), access -> null))
          .isInstanceOfSatisfying(
              Rejection.class, it -> assertThat(it.toError(null).field()).isEqualTo("add"));
    }
  }

  @Test
  void stateOfAnotherClassFailsItsJobsAndIsStillExported() {
    job(
        entries -> {
          entries.put(0, "{\"total\":5,\"bonus\":1}".getBytes(UTF_8));
          return out -> {};
        });
    assertThatThrownBy(() -> add(1))
        .hasMessageContaining("bonus is not a field")
        .isInstanceOfSatisfying(
            Rejection.class, it -> assertThat(it.code()).isEqualTo(ErrorCode.INTERNAL));
    assertThat(job(handler::export)).isEqualTo("{'total':5,'bonus':1}");
  }

  @Test
  void aRestoreIsHeldToTheSizeLimit() {
    Value large = json("{'total':'" + "1".repeat(State.MAX_BYTES) + "'}");
    assertThatThrownBy(() -> job(entries -> handler.restore(large, entries)))
        .hasMessageContaining("the limit is " + State.MAX_BYTES);
  }
}
