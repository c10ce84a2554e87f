package dev.puzzleq.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.benchmarks.own.Tally;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** Tally on Streams. As in puzzleq, databind binds the request, the state and the result. */
final class TallyProcessor implements FixedKeyProcessor<String, byte[], byte[]> {
  static final String PUZZLE = new Tally().name();

  record Add(long id, long add) {}

  private static final ObjectReader ADD = JsonMapper.shared().readerFor(Add.class);
  private static final ObjectReader STORED = JsonMapper.shared().readerFor(Tally.Total.class);
  private static final ObjectWriter TO_STORE = JsonMapper.shared().writerFor(Tally.Total.class);

  private @Nullable FixedKeyProcessorContext<String, byte[]> context;
  private @Nullable KeyValueStore<String, byte[]> store;

  @Override
  public void init(FixedKeyProcessorContext<String, byte[]> given) {
    context = given;
    store = given.getStateStore(StreamsPeer.STORE);
  }

  @Override
  public void process(FixedKeyRecord<String, byte[]> job) {
    Add request = ADD.readValue(job.value());
    byte[] stored = requireNonNull(store).get(job.key());
    long before = stored == null ? 0 : STORED.<Tally.Total>readValue(stored).total();
    var total = new Tally.Total(before + request.add());
    if (total.total() < 0) {
      throw new IllegalArgumentException("add would take the total below zero");
    }
    store.put(job.key(), TO_STORE.writeValueAsBytes(total));
    requireNonNull(context).forward(job.withValue(Databind.reply(request.id(), PUZZLE, total)));
  }
}
