package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;

/** The fault harness: real worker processes, traffic for them, and the check of the guarantees. */
final class Rig extends Deployment {
  private static final int STEADY = 1000;

  final Faults faults = new Faults(this);

  private final Set<Program> expectedAlive = new HashSet<>();
  private final Map<Program, String> names = new LinkedHashMap<>();
  private final Map<Program, Monitor> monitors = new HashMap<>();
  private String workersAddress = address;
  private Path jar = Program.TESTED_JAR;
  private int heapMegabytes = 256;
  private boolean monitored;
  private Path ownPuzzles;
  private Traffic traffic;

  Rig() {}

  Rig(String address) {
    super(address);
  }

  /** Workers started from now on reach Kafka this way. */
  void routeWorkersThrough(String otherAddress) {
    workersAddress = otherAddress;
  }

  /** Workers started from now on are of this build. */
  void useJar(Path build) {
    jar = build;
  }

  /** Workers started from now on load this jar, and the traffic has jobs for its {@code tally}. */
  void useOwnPuzzles(Path ownJar) {
    ownPuzzles = ownJar;
  }

  /** Those that the traffic has jobs for. */
  List<String> puzzles() {
    return ownPuzzles == null ? List.of("wallgrid", "dice") : List.of("wallgrid", "dice", "tally");
  }

  /** Workers started from now on have this heap. */
  void useHeap(int megabytes) {
    heapMegabytes = megabytes;
  }

  /** Workers started from now on serve health and metrics, which {@link #monitor} reads. */
  void monitorWorkers() {
    monitored = true;
  }

  Monitor monitor(Program worker) {
    return monitors.get(worker);
  }

  /** The option that gives a worker these Kafka client properties. */
  static String clientProperties(String... lines) throws IOException {
    Path file = Files.createTempFile(Path.of("target"), "client", ".properties");
    file.toFile().deleteOnExit();
    return "--command-config=" + Files.write(file, List.of(lines));
  }

  /** Returns at once. A null instance id makes an anonymous worker. */
  Program launch(String instanceId, String... options) {
    var command =
        new ArrayList<>(
            List.of(
                "worker", "--bootstrap-server", workersAddress, "--topic-prefix", topics.prefix()));
    if (instanceId != null) {
      command.addAll(List.of("--instance-id", instanceId));
    }
    command.addAll(List.of(options));
    if (!command.contains("--puzzles")) {
      command.addAll(List.of("--puzzles", String.join(",", puzzles())));
    }
    if (monitored) {
      command.addAll(List.of("--http-port", "0"));
    }
    Program worker =
        closing(
            new Program(
                Program.puzzleq(jar, heapMegabytes, command.toArray(String[]::new)),
                ownPuzzles == null
                    ? Map.of()
                    : Map.of("PUZZLEQ_CLASSPATH", ownPuzzles.toString())));
    expectedAlive.add(worker);
    names.put(worker, instanceId);
    if (monitored) {
      monitors.put(worker, new Monitor(worker));
    }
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
      traffic = closing(new Traffic(this, null));
    }
    return traffic;
  }

  /** Makes the traffic name a reply topic. Call it before any other use of the traffic. */
  void useReplyTopic() {
    traffic = closing(new Traffic(this, createReplyTopic("traffic")));
  }

  /** A wallgrid job with an idempotency key. */
  ProducerRecord<byte[], byte[]> change(
      Integer partition, String grid, String idempotencyKey, String json) {
    var job = job("wallgrid", partition, grid, json);
    job.headers().add(HeaderNames.IDEMPOTENCY_KEY, idempotencyKey.getBytes(UTF_8));
    return job;
  }

  String createReplyTopic(String name) {
    return createTopic(topics.prefix() + ".replies." + name, 1, Map.of());
  }

  /** Has the broker compact the state topic within moments of each write. */
  void compactStateEagerly() {
    var backoff =
        new AlterConfigOp(
            new ConfigEntry("log.cleaner.backoff.ms", "200"), AlterConfigOp.OpType.SET);
    var everyBroker = new ConfigResource(ConfigResource.Type.BROKER, "");
    Failures.await(admin.incrementalAlterConfigs(Map.of(everyBroker, List.of(backoff))).all());
    configure(topics.state("wallgrid"), "segment.ms", "100");
    configure(topics.state("wallgrid"), "min.cleanable.dirty.ratio", "0.01");
  }

  /** Returns once there is state to lose, and more jobs are flowing. */
  void startTraffic() {
    traffic().send(60);
    long first = traffic.ledger.sent();
    Wait.until(
        "the first replies" + logs(),
        () -> checkNoUnplannedExit() && traffic.ledger.answered() >= first);
    traffic.flow(STEADY);
    awaitProgress();
  }

  /** Waits until as many jobs are answered as had been sent, and a few more. */
  void awaitProgress() {
    long target = traffic.ledger.sent() + 100;
    Wait.until(
        "replies flow" + logs(),
        () -> checkNoUnplannedExit() && traffic.ledger.answered() >= target);
  }

  /** Waits until the wallgrid partitions are shared among so many workers. */
  void awaitSharing(int workers) {
    Wait.forCondition(workers + " workers share the partitions" + logs())
        .ignoreExceptions()
        .until(
            () ->
                members().stream()
                            .filter(member -> !member.assignment().topicPartitions().isEmpty())
                            .count()
                        == workers
                    && members().size() == workers);
  }

  Collection<MemberDescription> members() {
    String group = topics.group("wallgrid");
    return Failures.await(admin.describeConsumerGroups(List.of(group)).all()).get(group).members();
  }

  /** The name of the worker's wallgrid thread in its group and in its transactional id. */
  String memberName(Program worker) {
    return names.get(worker) + ".wallgrid.0";
  }

  String transactionalId(Program worker) {
    return topics.transactionalIdPrefix() + memberName(worker);
  }

  /** Finds the name that an anonymous worker chose. It must be the rig's only worker so far. */
  void learnName(Program worker) {
    String start = topics.transactionalIdPrefix();
    String id =
        Failures.await(admin.listTransactions().all()).stream()
            .map(TransactionListing::transactionalId)
            .filter(known -> known.startsWith(start) && known.endsWith(".wallgrid.0"))
            .findAny()
            .orElseThrow();
    names.put(worker, id.substring(start.length(), id.lastIndexOf(".wallgrid.0")));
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
    Wait.forCondition("lag returns to 0" + logs())
        .ignoreExceptionsInstanceOf(KafkaException.class)
        .until(() -> checkNoUnplannedExit() && puzzles().stream().allMatch(it -> lag(it) == 0));
    // A committed reply can still lie behind a dead worker's open transaction.
    Wait.forCondition("no transaction is open")
        .ignoreExceptionsInstanceOf(KafkaException.class)
        .until(
            () ->
                Failures.await(admin.listTransactions().all()).stream()
                    .noneMatch(this::isOursAndOpen));
    Wait.until("every reply is read", traffic::hasReadAll);
    Ledger.Breaches breaches = traffic.ledger.breaches();
    String evidence = traffic.undue + logs();
    assertThat(breaches.lost()).as("one reply per job: lost %s", evidence).isZero();
    assertThat(breaches.repeated()).as("one reply per job: repeated %s", evidence).isZero();
    assertThat(breaches.outOfOrder()).as("order per key %s", evidence).isZero();
    assertThat(breaches.wrong()).as("grids equal to a sequential model %s", evidence).isZero();
    assertThat(traffic.histories.breaches())
        .as("versions rise by one, and the events rebuild each grid%s", logs())
        .isEmpty();
    checkNoUnplannedExit();
  }

  /** For the end of a failure's message. */
  String logs() {
    return "; the workers' logs are " + names.keySet().stream().map(Program::logFile).toList();
  }

  private boolean isOursAndOpen(TransactionListing transaction) {
    return transaction.transactionalId().startsWith(topics.transactionalIdPrefix())
        && !Set.of(
                TransactionState.EMPTY,
                TransactionState.COMPLETE_COMMIT,
                TransactionState.COMPLETE_ABORT)
            .contains(transaction.state());
  }

  boolean checkNoUnplannedExit() {
    expectedAlive.forEach(
        worker ->
            assertThat(worker.isAlive()).as(() -> "no unplanned exit:\n" + worker.err()).isTrue());
    return true;
  }
}
