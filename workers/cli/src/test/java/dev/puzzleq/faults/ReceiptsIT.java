package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How long a receipt lasts, and from where it is found. */
class ReceiptsIT {
  private static final String CREATE = "{'op':'create','n':5}";
  private static final String REMOVE = "{'op':'remove','x':2,'y':2}";
  private static final String DELETE = "{'op':'delete'}";
  private static final String CREATED = Json.quoted("{'n':5,'rooms':0}");

  private final Rig rig = new Rig();
  private final String state = rig.topics.state("wallgrid");
  private final String responses = rig.topics.responses("wallgrid");

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  @Test
  void aReceiptOutlivesItsGridACompactionAndACrashAndIsFoundFromEveryPartition() {
    Program worker = rig.worker("a");
    rig.compactStateEagerly();
    // The second removal finds floor and writes no tile. Run late, it would change the next grid.
    List<String> changes = List.of(CREATE, REMOVE, REMOVE, DELETE);
    var first = IntStream.range(0, 4).mapToObj(i -> ask(i, "k" + i, changes.get(i))).toList();
    assertThat(first).noneMatch(ReceiptsIT::isReplayed);
    Wait.forCondition("compaction has removed the grid's first records")
        .pollInterval(Duration.ofMillis(300))
        .until(
            () -> {
              rig.ask("wallgrid", "tower", "{'op':'count'}"); // its position starts a new segment
              try (Tail tail = rig.newTail(state)) {
                return tail.all().stream().noneMatch(record -> holds('E', record));
              }
            });
    rig.ask("wallgrid", "tower", CREATE);
    rig.kill(worker);
    rig.worker("a");

    for (int partition = 0; partition < 6; partition++) {
      for (int i = 0; i < changes.size(); i++) {
        var again = ask(partition, "k" + i, changes.get(i));
        assertThat(again.value()).isEqualTo(first.get(i).value());
        assertThat(isReplayed(again)).as("change %d from partition %d", i, partition).isTrue();
      }
      assertThat(outcome(ask(partition, "k0", DELETE))).isEqualTo("IDEMPOTENCY_KEY_REUSED");
    }
    assertThat(rig.ask("wallgrid", "tower", "{'op':'count'}").at("/result/rooms").asInt(-1))
        .isZero();
  }

  @Test
  void aRetryGetsTheFirstOutcomeWhateverItWasAndHoweverItIsSpelled() {
    rig.worker(null, "--idempotency-window", "1s");
    String replace = "{'op':'create','n':5,'replace':true}";
    assertThat(outcome(ask(0, "early", DELETE))).isEqualTo("NOT_FOUND");
    long arrived = ask(0, "replace", replace).timestamp();
    assertThat(outcome(ask(0, "second", CREATE))).isEqualTo("ALREADY_EXISTS");
    rig.ask("wallgrid", "tower", REMOVE);
    Wait.until("the window has passed", () -> System.currentTimeMillis() > arrived + 1500);

    var retries =
        List.of(
            ask(1, "early", DELETE),
            ask(2, "replace", "{ 'replace':true, 'id':7, 'n':5.0, 'op':'create', 'x':null }"),
            ask(3, "second", CREATE));
    assertThat(retries)
        .allMatch(ReceiptsIT::isReplayed)
        .extracting(ReceiptsIT::outcome)
        .containsExactly("NOT_FOUND", CREATED, "ALREADY_EXISTS");
    assertThat(Json.parse(retries.get(1).value()).get("id").asInt()).isEqualTo(7);
    assertThat(rig.ask("wallgrid", "tower", "{'op':'count'}").at("/result/rooms").asInt()).isOne();
  }

  @Test
  void aFullQuotaIsLoggedAndShownAndRefusesNoDelete() {
    Program worker = rig.worker(null, "--receipt-quota", "1");
    rig.ask("wallgrid", "tower", CREATE);
    assertThat(outcome(ask(0, "dig", REMOVE))).isEqualTo("CAPACITY_EXCEEDED");
    assertThat(outcome(ask(0, "drop", DELETE))).isEqualTo(Json.quoted("{'deleted':true}"));

    assertThat(worker.err()).contains("no room for another receipt");
    assertThat(rig.run("", "status").out()).containsPattern("wallgrid .* FULL").contains("no room");
  }

  @Test
  void anOutageDoesNotUseUpTheWindowAndAnExpiredReceiptMakesRoomInTheHeapAndTheTopic() {
    String requests = rig.createTopic(rig.topics.requests("wallgrid"), 6, Map.of());
    rig.configure(requests, "message.timestamp.type", "LogAppendTime");
    // One request to the broker carries all six copies, so they arrive within the window.
    var producer = rig.producer(Map.of("linger.ms", 60_000));
    var sent =
        IntStream.range(0, 6)
            .mapToObj(partition -> producer.send(rig.change(partition, "tower", "once", CREATE)))
            .toList();
    producer.flush();
    long arrived = Failures.await(sent.get(5)).timestamp();
    Wait.until("the window has passed", () -> System.currentTimeMillis() > arrived + 2000);

    rig.monitorWorkers();
    Program worker = rig.worker(null, "--idempotency-window", "2s", "--receipt-quota", "300");
    var replies = rig.tail(responses).awaitCount(6);
    assertThat(replies).extracting(ReceiptsIT::outcome).containsOnly(CREATED);
    assertThat(replies).filteredOn(ReceiptsIT::isReplayed).hasSize(5);

    for (String key : List.of("one", "two")) {
      assertThat(outcome(ask(0, key, REMOVE))).isEqualTo(Json.quoted("{'rooms':1}"));
    }
    Wait.until("two are held", () -> rig.monitor(worker).sum("puzzleq_receipts") == 2);
    assertThat(rig.tail(state).all()).filteredOn(it -> it.key()[0] == 'R').hasSize(3);
    long dug = System.currentTimeMillis();
    Wait.until("their window has passed", () -> System.currentTimeMillis() > dug + 2200);
    assertThat(outcome(ask(0, "once", CREATE))).isEqualTo("ALREADY_EXISTS");
  }

  private ConsumerRecord<byte[], byte[]> ask(int partition, String idempotencyKey, String json) {
    return rig.exchange(rig.change(partition, "tower", idempotencyKey, json), responses);
  }

  private static boolean holds(char type, ConsumerRecord<byte[], byte[]> record) {
    return record.key()[0] == type && record.value() != null;
  }

  private static String outcome(ConsumerRecord<byte[], byte[]> reply) {
    return Ledger.outcomeOf(Json.parse(reply.value()));
  }

  static boolean isReplayed(ConsumerRecord<byte[], byte[]> reply) {
    return Deployment.header(reply, HeaderNames.REPLAYED) != null;
  }
}
