package dev.puzzleq.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Wallgrid;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** What busy grids notice when a second worker joins the first, and when it leaves again. */
final class Rebalances {
  private static final int MILLION = 1_000_000;

  /** The default quota is a third of the heap, and the smallest grids are charged 300 bytes. */
  private static final String HEAP_FOR_A_MILLION = "-Xmx1500m";

  private Rebalances() {}

  static void fewGrids(Scene scene) {
    var figures = new Figures();
    Child first = scene.worker().awaitReady();
    Pulse pulse = scene.removes(scene.createGrids(50), 100).warmUp();
    var second = new AtomicReference<Child>();
    for (int round = 0; round < Figures.ROUNDS; round++) {
      Pulse.Calls calls = pulse.around(() -> second.set(join(scene, Bench.HEAP)));
      figures.add("longest wait, s", calls.longestWait());
      requireNonNull(second.get()).close();
      scene.awaitShared(first, 1);
    }
    figures.print("A worker joins, with 50 grids");
    figures.printLimit("longest wait, s", 3);
  }

  static void millionGrids(Scene scene) {
    var figures = new Figures();
    Child first = scene.workerWithHeap(HEAP_FOR_A_MILLION, "--instance-id=first").awaitReady();
    createMillion(scene, first);
    Pulse pulse = scene.removes(Scene.keys(200), 10).warmUp();
    var second = new AtomicReference<Child>();
    for (int round = 0; round < Figures.ROUNDS; round++) {
      int beforeJoin = first.log().length();
      Pulse.Calls joining = pulse.around(() -> second.set(join(scene, HEAP_FOR_A_MILLION)));
      Set<Integer> kept = partitionsOfFirst(scene);
      add(figures, "join", joining, kept, restored(first.log().substring(beforeJoin)));

      int beforeLeave = first.log().length();
      Pulse.Calls leaving = pulse.around(requireNonNull(second.get())::close);
      List<Integer> restored = restored(first.log().substring(beforeLeave));
      Bench.check(!kept.containsAll(restored), "no restore shows in " + first.logFile());
      add(figures, "leave", leaving, kept, restored);
    }
    figures.print("A worker joins and leaves, with a million grids");
    figures.printLimit("join, kept partitions read again", 0);
    figures.printLimit("leave, kept partitions read again", 0);
  }

  private static void createMillion(Scene scene, Child worker) {
    String requests = Bench.TOPICS.requests(Wallgrid.PUZZLE);
    for (int grid = 0; grid < MILLION; grid++) {
      Bench.send(scene.producer, requests, null, Scene.key(grid), "{\"op\":\"create\",\"n\":10}");
    }
    scene.awaitAnswered(worker, Wallgrid.PUZZLE);
    // The last grids would be missing if the quota had run out.
    for (int grid = MILLION - 50; grid < MILLION; grid++) {
      scene.client.grid(Scene.key(grid)).count().join();
    }
  }

  private static Child join(Scene scene, String heap) {
    Child worker = scene.workerWithHeap(heap).awaitReady();
    scene.awaitShared(worker, 2);
    return worker;
  }

  /** Only the first worker has an instance id. */
  private static Set<Integer> partitionsOfFirst(Scene scene) {
    return scene.wallgridGroup().members().stream()
        .filter(member -> member.groupInstanceId().isPresent())
        .flatMap(member -> member.assignment().topicPartitions().stream())
        .map(TopicPartition::partition)
        .collect(Collectors.toSet());
  }

  /** The partition of each full restore that the log reports. */
  private static List<Integer> restored(String log) {
    return Restoring.RESTORED
        .matcher(log)
        .results()
        .map(found -> Integer.valueOf(found.group(2)))
        .toList();
  }

  private static void add(
      Figures figures, String event, Pulse.Calls calls, Set<Integer> kept, List<Integer> restored) {
    figures.add(
        event + ", kept partitions read again",
        (double) restored.stream().filter(kept::contains).count());
    figures.add(
        event + ", longest wait on a kept partition, s",
        calls.longestWait(key -> kept.contains(Scene.partitionOf(key))));
    figures.add(
        event + ", longest wait on a moved partition, s",
        calls.longestWait(key -> !kept.contains(Scene.partitionOf(key))));
  }
}
