package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.OffsetStamp;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The request topic is deleted and made again under a worker. */
class NewRequestTopicTest {
  private static void send(Simulation sim, int jobs) {
    IntStream.range(0, jobs).forEach(i -> sim.callers.send(i % 6, "add"));
  }

  @ParameterizedTest
  @CsvSource({"true, 6", "true, 30", "true, 100", "false, 6", "false, 30", "false, 100"})
  void everyJobOfTheNewTopicIsAnsweredOnce(boolean stateful, int newJobs) {
    var sim = new Simulation(0, stateful);
    sim.start("a");
    send(sim, 30);
    sim.runUntilLagIsZero();

    sim.kafka.create(Simulation.REQUESTS);
    send(sim, newJobs);
    sim.checkGuarantees("a new topic");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOffsetOfTheOldTopicThatLandsOnTheNewOneSkipsNothing(boolean stateful) {
    var sim = new Simulation(0, stateful);
    sim.start("a");
    send(sim, 30);
    sim.runUntilLagIsZero();
    var lateCommit = Map.copyOf(sim.kafka.offsets);

    sim.kafka.create(Simulation.REQUESTS);
    sim.kafka.offsets.putAll(lateCommit);
    sim.restartAll();
    send(sim, 100);
    sim.checkGuarantees("a late commit");
  }

  @Test
  void anOffsetThatAMirrorTranslatedCounts() {
    var sim = new Simulation(0, false);
    sim.kafka.append(new ProducerRecord<>(Simulation.REQUESTS, 0, new byte[1], new byte[1]), null);
    sim.kafka.offsets.put(
        new TopicPartition(Simulation.REQUESTS, 0),
        new OffsetStamp("", "elsewhere", Uuid.ONE_UUID.toString()).on(1));
    sim.start("a");
    send(sim, 6);
    sim.checkGuarantees("a failover");
  }
}
