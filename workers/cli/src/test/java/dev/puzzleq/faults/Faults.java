package dev.puzzleq.faults;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What can be done to a rig's workers. Each method returns once the fault has landed. */
final class Faults {
  private final Rig rig;

  Faults(Rig rig) {
    this.rig = rig;
  }

  /** Stops a worker at a moment when the broker holds its wallgrid transaction open. */
  void freezeInTransaction(Program worker) {
    Wait.until(
        "the worker is caught in a transaction",
        () -> {
          worker.signal("STOP");
          boolean caught = isInTransaction(worker);
          if (!caught) {
            worker.signal("CONT");
          }
          return caught;
        });
  }

  private boolean isInTransaction(Program worker) {
    String id = rig.transactionalId(worker);
    return Failures.await(rig.admin.describeTransactions(List.of(id)).description(id)).state()
        == TransactionState.ONGOING;
  }

  void fenceProducer(Program worker) {
    provoke(
        worker,
        "wallgrid-0] starting over",
        () -> rig.admin.fenceProducers(List.of(rig.transactionalId(worker))).all());
  }

  /**
   * Joins with the worker's instance id and goes away, so that the worker is fenced with no rival.
   */
  void fenceMember(Program worker) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            rig.address,
            "group.id",
            rig.topics.group("wallgrid"),
            "group.instance.id",
            rig.memberName(worker),
            "partition.assignment.strategy",
            CooperativeStickyAssignor.class.getName(),
            "enable.auto.commit",
            false);
    var bytes = new ByteArrayDeserializer();
    try (var ghost = new KafkaConsumer<>(config, bytes, bytes)) {
      ghost.subscribe(List.of(rig.topics.requests("wallgrid")));
      Wait.forCondition("the worker is fenced")
          .ignoreExceptionsInstanceOf(FencedInstanceIdException.class)
          .until(
              () -> {
                if (worker.err().contains("joining once more")) {
                  return true;
                }
                ghost.poll(Duration.ofMillis(50));
                return false;
              });
    }
  }

  void evict(Program worker) {
    var member =
        new RemoveMembersFromConsumerGroupOptions(
            List.of(new MemberToRemove(rig.memberName(worker))));
    provoke(
        worker,
        "wallgrid-0] the group dropped",
        () -> rig.admin.removeMembersFromConsumerGroup(rig.topics.group("wallgrid"), member).all());
  }

  /**
   * Repeats the fault until the worker logs it, since a producer that is being replaced misses a
   * fence.
   */
  private static void provoke(Program worker, String complaint, Supplier<Future<Void>> blow) {
    int logged = worker.err().length();
    var polls = new AtomicInteger();
    Wait.forCondition(complaint)
        .ignoreExceptionsInstanceOf(KafkaException.class)
        .until(
            () -> {
              if (polls.getAndIncrement() % 200 == 0) {
                Failures.await(blow.get());
              }
              return worker.err().indexOf(complaint, logged) >= 0;
            });
  }

  void killInTransaction(Program worker) {
    freezeInTransaction(worker);
    rig.kill(worker);
  }

  /** The client property by which {@link #throttle} finds this rig's workers and no others. */
  String throttledClientId() {
    return "client.id=" + rig.topics.prefix();
  }

  /** Sets a produce quota on the wallgrid threads, or lifts it if the rate is null. */
  void throttle(Double bytesPerSecond) {
    var client =
        new ClientQuotaEntity(
            Map.of(ClientQuotaEntity.CLIENT_ID, rig.topics.prefix() + "-puzzleq-wallgrid-0"));
    var quota = new ClientQuotaAlteration.Op("producer_byte_rate", bytesPerSecond);
    Failures.await(
        rig.admin
            .alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(quota))))
            .all());
  }
}
