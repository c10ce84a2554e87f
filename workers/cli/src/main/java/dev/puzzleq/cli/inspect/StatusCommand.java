package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import dev.puzzleq.runtime.cluster.ProgressWatch;
import dev.puzzleq.runtime.cluster.TopicPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Show each puzzle's workers, partitions and lag, and the number of dead letters.",
    footer = {"  puzzleq status --bootstrap-server kafka:9092", "  puzzleq status --partitions"})
public final class StatusCommand extends Inspection {
  @Option(
      names = "--partitions",
      fallbackValue = "true",
      converter = TrueOrNot.class,
      description = "Also show each partition's owner, lag and oldest waiting job.")
  boolean byPartition;

  @Option(
      names = "--check",
      fallbackValue = "true",
      description = "Exit with 1 unless some puzzle is deployed, and each that is deployed is ok.")
  boolean check;

  /** {@code PUZZLEQ_PARTITIONS} can hold a worker's partition count, which is no mistake here. */
  static final class TrueOrNot implements ITypeConverter<Boolean> {
    @Override
    public Boolean convert(String value) {
      return Boolean.valueOf(value);
    }
  }

  private final Report puzzles = new Report("puzzle", "workers", "partitions", "lag", "state");
  private final Report partitions =
      new Report("puzzle", "partition", "owner", "lag", "oldestJobSeconds");
  private final SortedSet<String> versions = new TreeSet<>();
  private final List<OpenTransaction> blockers = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<String> notOk = new ArrayList<>();
  private boolean anyDeployed;

  @Override
  public void run() {
    long deadLetters = Connection.use(kafka, this::gather);
    print(out -> write(out, deadLetters), () -> printTables(deadLetters));
    if (check && !anyDeployed) {
      throw new Exit(Exit.FAILED, "no puzzle is deployed; start a worker, or check --topic-prefix");
    } else if (check && !notOk.isEmpty()) {
      throw new Exit(Exit.FAILED, "not ok: " + String.join(", ", notOk));
    }
  }

  /** Returns the number of dead letters. */
  private long gather(Connection connection) {
    AdminCluster cluster = connection.cluster();
    try (var jobs = connection.reader("read_uncommitted", 1)) {
      Supplier<List<PuzzleStatus>> read =
          () ->
              Puzzles.all().stream()
                  .map(
                      each ->
                          connection.patiently(
                              () -> new PuzzleStatus(each, connection, jobs, kafka.timeout())))
                  .toList();
      List<PuzzleStatus> first = read.get();
      List<TopicPartition> stuck = connection.patiently(() -> PuzzleStatus.stuckAmong(first));
      if (!stuck.isEmpty()) {
        notes.add(
            "%s got nowhere in %d s; the log of each one's owner, which --partitions names, says why"
                .formatted(stuck, ProgressWatch.STUCK_AFTER.toSeconds()));
      }
      // After that long, a worker may turn out to be dead, or a transaction to block.
      for (PuzzleStatus status : stuck.isEmpty() ? first : read.get()) {
        add(status, status.state(stuck));
        if (byPartition) {
          status.partitions.forEach(partition -> add(status, partition));
        }
      }
    }
    int brokers = connection.patiently(cluster::brokers);
    for (TopicPlan plan : TopicPlan.all(connection.topics(), Puzzles.all())) {
      connection
          .patiently(() -> cluster.find(plan.name()))
          .flatMap(it -> it.replicationAdvice(brokers))
          .ifPresent(notes::add);
    }
    return DeadLetter.count(connection, Instant.MIN);
  }

  private void add(PuzzleStatus status, PuzzleStatus.State state) {
    puzzles.add(
        status.puzzle,
        status.workers(),
        status.partitions.stream().filter(it -> it.queue().equals(status.puzzle)).count(),
        status.lag(),
        json ? state : state.advice);
    versions.addAll(status.versions());
    notes.addAll(status.notes);
    blockers.addAll(status.blockers());
    boolean deployed = state != PuzzleStatus.State.NOT_DEPLOYED;
    anyDeployed |= deployed;
    if (deployed && state != PuzzleStatus.State.OK) {
      notOk.add(status.puzzle);
    }
  }

  private void add(PuzzleStatus status, PuzzleStatus.Partition partition) {
    partitions.add(
        partition.queue(),
        partition.id().partition(),
        status.ownerOf(partition).map(Object.class::cast).orElse(Report.ABSENT),
        partition.lag(),
        status
            .ageOfFirst(partition.id(), partition.next(), partition.end())
            .<Object>map(Duration::toSeconds)
            .orElse(Report.ABSENT));
  }

  private void write(JsonOut out, long deadLetters) {
    puzzles.write(out, "puzzles");
    out.put("deadLetters", deadLetters);
    out.putList("versions", List.copyOf(versions), JsonOut::add);
    out.putList("notes", List.copyOf(notes), JsonOut::add);
    var blocked = new Report("topic", "partition", "offset", "producerId", "transactionalId");
    for (OpenTransaction open : blockers) {
      blocked.add(
          open.partition().topic(),
          open.partition().partition(),
          open.offset(),
          open.producerId(),
          open.transactionalId().map(Object.class::cast).orElse(Report.ABSENT));
    }
    blocked.write(out, "blockedBy");
    if (byPartition) {
      partitions.write(out, "partitions");
    }
  }

  private void printTables(long deadLetters) {
    puzzles.printTable("");
    if (byPartition) {
      Stdout.line("");
      partitions.printTable("No partitions.");
    }
    Stdout.line("\nDead letters: " + deadLetters);
    if (!versions.isEmpty()) {
      Stdout.line("Worker versions: " + Printable.of(String.join(", ", versions)));
    }
    blockers.forEach(open -> Stdout.line("Blocked: " + open.advice()));
    notes.forEach(note -> Stdout.line("Note: " + note));
  }
}
