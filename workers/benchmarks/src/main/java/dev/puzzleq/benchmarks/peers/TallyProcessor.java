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

  record Versioned(long version, long total) {}

  record Reply(
      long id, String puzzle, String status, long version, boolean changed, Tally.Total result) {}

  record Event(String op, long previous, long version, long total) {}

  private static final ObjectReader VERSIONED = JsonMapper.shared().readerFor(Versioned.class);
  private static final ObjectWriter TO_VERSIONED = JsonMapper.shared().writerFor(Versioned.class);
  private static final ObjectWriter REPLY = JsonMapper.shared().writerFor(Reply.class);
  private static final ObjectWriter EVENT = JsonMapper.shared().writerFor(Event.class);

  private static final ObjectReader ADD = JsonMapper.shared().readerFor(Add.class);
  private static final ObjectReader STORED = JsonMapper.shared().readerFor(Tally.Total.class);
  private static final ObjectWriter TO_STORE = JsonMapper.shared().writerFor(Tally.Total.class);

  private final boolean writesEvents;
  private @Nullable FixedKeyProcessorContext<String, byte[]> context;
  private @Nullable KeyValueStore<String, byte[]> store;

  TallyProcessor(boolean writesEvents) {
    this.writesEvents = writesEvents;
  }

  /** An event starts with its op, and a reply with its id. */
  static boolean isEvent(byte[] json) {
    return json[2] == 'o';
  }

  @Override
  public void init(FixedKeyProcessorContext<String, byte[]> given) {
    context = given;
    store = given.getStateStore(StreamsPeer.STORE);
  }

  @Override
  public void process(FixedKeyRecord<String, byte[]> job) {
    Add request = ADD.readValue(job.value());
    byte[] stored = requireNonNull(store).get(job.key());
    if (writesEvents) {
      processWithEvent(
          job, request, stored == null ? new Versioned(0, 0) : VERSIONED.readValue(stored));
      return;
    }
    long before = stored == null ? 0 : STORED.<Tally.Total>readValue(stored).total();
    Tally.Total total = add(before, request);
    store.put(job.key(), TO_STORE.writeValueAsBytes(total));
    requireNonNull(context).forward(job.withValue(Databind.reply(request.id(), PUZZLE, total)));
  }

  private void processWithEvent(FixedKeyRecord<String, byte[]> job, Add request, Versioned before) {
    Tally.Total total = add(before.total(), request);
    long version = before.version() + 1;
    requireNonNull(store)
        .put(job.key(), TO_VERSIONED.writeValueAsBytes(new Versioned(version, total.total())));
    var event = new Event("update", before.version(), version, total.total());
    var reply = new Reply(request.id(), PUZZLE, "ok", version, true, total);
    requireNonNull(context).forward(job.withValue(EVENT.writeValueAsBytes(event)));
    context.forward(job.withValue(REPLY.writeValueAsBytes(reply)));
  }

  private static Tally.Total add(long before, Add request) {
    if (before + request.add() < 0) {
      throw new IllegalArgumentException("add would take the total below zero");
    }
    return new Tally.Total(before + request.add());
  }
}
