package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One caller's slow jobs or bad reply topic cost that caller alone. */
class NeighboursIT {
  private static final String REFUSED = "REPLY_TOPIC_REFUSED";
  private static final String REMOVE = "{'op':'remove','x':2,'y':2}";
  private static final Rig RIG = new Rig();
  private static final Neighbours NEIGHBOURS = new Neighbours(RIG);
  private static Program worker;

  @BeforeAll
  static void start() throws IOException {
    // With one response partition, the offsets show the order in which all jobs were answered.
    RIG.createTopic(RIG.topics.responses("dice"), 1, Map.of());
    RIG.monitorWorkers();
    // With this timeout no send expires by chance, however slow the machine is.
    worker = RIG.worker(null, Rig.clientProperties("request.timeout.ms=30000"));
  }

  @AfterAll
  static void stop() throws Exception {
    RIG.close();
  }

  @Test
  @Tag("slow")
  void aTinyJobOvertakesABacklogOfSlowOnesOnAnotherPartition() throws Exception {
    try (var own = new Rig()) {
      Tail replies = own.newTail(own.createTopic(own.topics.responses("ninja"), 1, Map.of()));
      own.worker(null, "--puzzles", "ninja");
      String halls = "{'input':'10" + " 1000 0".repeat(10) + "'}";
      new Neighbours(own).sendAll(Collections.nCopies(200, own.job("ninja", 0, "slow", halls)));
      replies.awaitCount(1);
      own.send(own.job("ninja", 1, "tiny", "{'n':1,'guards':[]}"));
      Wait.until(
          "the tiny job, or half of the backlog, is answered",
          () ->
              keysOf(replies.awaitCount(1)).contains("tiny") || replies.awaitCount(1).size() > 100);
      assertThat(keysOf(replies.awaitCount(1)).indexOf("tiny"))
          .as("replies ahead of the tiny job")
          .isBetween(1, 100);
    }
  }

  @Test
  void aJobOvertakesThreeThousandOnAnotherPartitionThatNameMissingReplyTopics() {
    Tail replies = RIG.newTail(RIG.topics.responses("dice"));
    worker.signal("STOP");
    // This job ends the fetch that is under way. The next fetch finds all the others waiting.
    RIG.send(RIG.job("dice", 1, "first", "{'route':'X'}"));
    NEIGHBOURS.nameMissingReplyTopics(3000);
    RIG.send(RIG.job("dice", 1, "last", "{'route':'X'}"));
    worker.signal("CONT");

    var answered = replies.awaitCount(3002);
    assertThat(keysOf(answered).indexOf("last"))
        .as("replies ahead of the job that was sent last")
        .isBetween(1, 1500);
    assertThat(answered)
        .filteredOn(reply -> Ledger.outcomeOf(Json.parse(reply.value())).equals(REFUSED))
        .hasSize(3000);
  }

  @Test
  @Tag("ci")
  void aDeletedReplyTopicIsRefusedAndNoGridIsReadAgain() throws Exception {
    try (var own = new Rig()) {
      own.monitorWorkers();
      Monitor monitor = own.monitor(own.worker(null, "--puzzles", "wallgrid"));
      var neighbours = new Neighbours(own);
      neighbours.sendAll(
          IntStream.range(0, 600)
              .mapToObj(i -> own.job("wallgrid", null, "bystander" + i, "{'op':'create','n':3}"))
              .toList());
      own.awaitNoLag("wallgrid");
      double restored = monitor.sum("puzzleq_restored_records_total");

      var reply = own.ask(neighbours.command(neighbours.deleteAReplyTopicInUse(), REMOVE));

      assertThat(Ledger.outcomeOf(reply)).isEqualTo(REFUSED);
      assertThat(own.ask("wallgrid", Neighbours.KEY, "{'op':'count'}").at("/result/rooms").asInt())
          .isZero();
      assertThat(monitor.sum("puzzleq_restored_records_total") - restored)
          .as("state records read again")
          .isLessThan(50);
    }
  }

  @Test
  void ourOwnTopicsAreRefusedAsReplyTopicsAfterTheWorkerHasWrittenToThem() {
    int away = (Utils.toPositive(Utils.murmur2(Neighbours.KEY.getBytes(UTF_8))) % 6 + 1) % 6;
    RIG.ask(RIG.job("wallgrid", away, Neighbours.KEY, "{'op':'create','n':5,'replace':true}"));
    assertThat(Ledger.outcomeOf(RIG.ask("wallgrid", Neighbours.KEY, "{")))
        .isEqualTo("MALFORMED_JSON");

    for (String own :
        List.of(
            RIG.topics.deadLetters(),
            RIG.topics.requests("wallgrid"),
            RIG.topics.state("wallgrid"))) {
      RIG.send(NEIGHBOURS.command(own, REMOVE));
      assertThat(roomsOfTheNeighbour()).as("rooms after a job that named %s", own).isZero();
      assertThat(Ledger.outcomeOf(RIG.ask(NEIGHBOURS.command(own, REMOVE))))
          .as(own)
          .isEqualTo(REFUSED);
    }
    assertThat(RIG.tail(RIG.topics.deadLetters()).all()).hasSize(1);
  }

  /** A server that had to drop the half-sent requests to find a thread could not finish them. */
  @Test
  void livenessIsAnsweredWhileHalfSentRequestsStillWait() throws IOException {
    Monitor monitor = RIG.monitor(worker);
    var halfSent = new ArrayList<Socket>();
    for (int i = 0; i < 4; i++) {
      var socket =
          RIG.closing(new Socket(monitor.address().getHost(), monitor.address().getPort()));
      socket.getOutputStream().write("GET /health/live HTTP/1.1\r\nHost: local".getBytes(UTF_8));
      halfSent.add(socket);
    }

    assertThat(monitor.isLive()).isTrue();

    for (Socket socket : halfSent) {
      socket.getOutputStream().write("host\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
      assertThat(socket.getInputStream()).asString(UTF_8).startsWith("HTTP/1.1 200");
    }
  }

  private static List<String> keysOf(List<ConsumerRecord<byte[], byte[]>> replies) {
    return replies.stream().map(reply -> new String(reply.key(), UTF_8)).toList();
  }

  private static int roomsOfTheNeighbour() {
    return RIG.ask("wallgrid", Neighbours.KEY, "{'op':'count'}").at("/result/rooms").asInt();
  }
}
