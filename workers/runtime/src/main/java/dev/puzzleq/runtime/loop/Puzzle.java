package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.Receipts;
import dev.puzzleq.runtime.state.StateTopic;
import dev.puzzleq.runtime.state.Store;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;

/** What a loop serves: a handler and, if the handler keeps state, the place where it is kept. */
public sealed interface Puzzle {
  Handler handler();

  record Stateless(Handler.Stateless handler) implements Puzzle {}

  /**
   * A puzzle whose state is in a topic.
   *
   * @param stores makes the empty store of one partition
   * @param receipts makes the empty receipts of one partition
   * @param reader reads the state topic, in no group
   */
  record Stateful(
      Handler.Stateful handler,
      StateTopic topic,
      Supplier<Store> stores,
      Supplier<Receipts> receipts,
      Consumer<byte[], byte[]> reader)
      implements Puzzle {}
}
