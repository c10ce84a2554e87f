package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The fault harness: real worker processes under checked traffic, and faults that prove they
 * landed.
 */
final class Rig extends Deployment {
  private static final int STEADY = 1000;

  private final Set<Program> expectedAlive = new HashSet<>();
  private final Map<Program, String> instanceIds = new HashMap<>();
  private String workersAddress = address;
  private Traffic traffic;

  Rig() {}

  Rig(String address) {
    super(address);
  }

  /** Workers started from now on reach Kafka this way. */
  void routeWorkersThrough(String otherAddress) {
    workersAddress = otherAddress;
  }

  /** Returns at once. A null instance id makes an anonymous worker. */
  Program launch(String instanceId, String... options) {
    var command =
        new ArrayList<>(
            List.of(
                "worker",
                "--bootstrap-server",
                workersAddress,
                "--topic-prefix",
                topics.prefix(),
                "--puzzles",
                "wallgrid,dice"));
    if (instanceId != null) {
      command.addAll(List.of("--instance-id", instanceId));
    }
    command.addAll(List.of(options));
    Program worker = closing(Program.start(command.toArray(String[]::new)));
    expectedAlive.add(worker);
    instanceIds.put(worker, instanceId);
    return worker;
  }

  Program worker(String instanceId, String... options) {
    Program worker = launch(instanceId, options);
    worker.awaitLog("ready for jobs");
    return worker;
  }

  Program worker() {
    return worker(null);
  }

  Traffic traffic() {
    if (traffic == null) {
      traffic = closing(new Traffic(this));
    }
    return traffic;
  }

  void startTraffic() {
    traffic().flow(STEADY);
    awaitProgress();
  }

  /** Waits until as many jobs are answered as had been sent, and a few more. */
  void awaitProgress() {
    long target = traffic.ledger.sent() + 100;
    Wait.until("replies flow", () -> checkNoUnplannedExit() && traffic.ledger.answered() >= target);
  }

  /** Waits until the wallgrid partitions are shared among so many workers. */
  void awaitSharing(int workers) {
    Wait.forCondition(workers + " workers share the partitions")
        .ignoreExceptions()
        .until(
            () ->
                members().stream()
                            .filter(member -> !member.assignment().topicPartitions().isEmpty())
                            .count()
                        == workers
                    && members().size() == workers);
  }

  private Collection<MemberDescription> members() {
    String group = topics.group("wallgrid");
    return Failures.await(admin.describeConsumerGroups(List.of(group)).all()).get(group).members();
  }

  String transactionalId(Program worker) {
    return topics.transactionalIdPrefix() + instanceIds.get(worker) + ".wallgrid.0";
  }

  /** Stops a named worker at a moment when the broker holds its wallgrid transaction open. */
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
    String id = transactionalId(worker);
    return Failures.await(admin.describeTransactions(List.of(id)).description(id)).state()
        == TransactionState.ONGOING;
  }

  void fenceProducer(Program worker) {
    provoke(
        worker,
        "wallgrid-0] starting over",
        () -> admin.fenceProducers(List.of(transactionalId(worker))).all());
  }

  /**
   * Leaves the group holding another member id for the worker's instance id, and nobody behind it.
   */
  void fenceMember(Program worker) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            address,
            "group.id",
            topics.group("wallgrid"),
            "group.instance.id",
            instanceIds.get(worker) + ".wallgrid.0",
            "partition.assignment.strategy",
            CooperativeStickyAssignor.class.getName(),
            "enable.auto.commit",
            false);
    var bytes = new ByteArrayDeserializer();
    try (var ghost = new KafkaConsumer<>(config, bytes, bytes)) {
      ghost.subscribe(List.of(topics.requests("wallgrid")));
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
            List.of(new MemberToRemove(instanceIds.get(worker) + ".wallgrid.0")));
    provoke(
        worker,
        "wallgrid-0] the group dropped",
        () -> admin.removeMembersFromConsumerGroup(topics.group("wallgrid"), member).all());
  }

  /**
   * Strikes again if need be: a worker that is just replacing its producer does not feel a fence.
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
    kill(worker);
  }

  void kill(Program worker) {
    expectedAlive.remove(worker);
    worker.kill();
  }

  /** SIGTERM, which must end it cleanly. */
  Program.Result terminate(Program worker) {
    worker.signal("TERM");
    Program.Result result = awaitExit(worker);
    assertThat(result.status()).as(result.err()).isZero();
    return result;
  }

  Program.Result awaitExit(Program worker) {
    expectedAlive.remove(worker);
    return worker.finish();
  }

  /** Stops the traffic and checks each named guarantee. */
  void checkGuarantees() {
    traffic.flow(0);
    traffic.showEveryGrid();
    traffic.flush();
    Wait.forCondition("lag returns to 0")
        .ignoreExceptionsInstanceOf(KafkaException.class)
        .until(() -> checkNoUnplannedExit() && lag("wallgrid") == 0 && lag("dice") == 0);
    // A committed reply can still lie behind a dead worker's open transaction.
    Wait.forCondition("no transaction is open")
        .ignoreExceptionsInstanceOf(KafkaException.class)
        .until(
            () ->
                Failures.await(admin.listTransactions().all()).stream()
                    .noneMatch(this::isOursAndOpen));
    Wait.until("every reply is read", traffic::hasReadAll);
    Ledger.Breaches breaches = traffic.ledger.breaches();
    assertThat(breaches.lost()).as("one reply per job: lost").isZero();
    assertThat(breaches.repeated()).as("one reply per job: repeated %s", traffic.undue).isZero();
    assertThat(breaches.outOfOrder()).as("order per key %s", traffic.undue).isZero();
    assertThat(breaches.wrong()).as("grids equal to a sequential model %s", traffic.undue).isZero();
    checkNoUnplannedExit();
  }

  private boolean isOursAndOpen(org.apache.kafka.clients.admin.TransactionListing transaction) {
    return transaction.transactionalId().startsWith(topics.transactionalIdPrefix())
        && !Set.of(
                TransactionState.EMPTY,
                TransactionState.COMPLETE_COMMIT,
                TransactionState.COMPLETE_ABORT)
            .contains(transaction.state());
  }

  private boolean checkNoUnplannedExit() {
    expectedAlive.forEach(
        worker ->
            assertThat(worker.isAlive()).as(() -> "no unplanned exit:\n" + worker.err()).isTrue());
    return true;
  }
}
