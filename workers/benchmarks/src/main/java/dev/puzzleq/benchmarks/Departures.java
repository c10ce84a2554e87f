package dev.puzzleq.benchmarks;

import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Failures;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;

/** How long 200 busy grids wait when one of their two workers is stopped or killed. */
final class Departures {
  private static final String SURVIVOR = "survivor";
  private static final String WITH_ID = "--instance-id=leaver";

  private final Scene scene;
  private final Pulse pulse;
  private final Figures figures = new Figures();

  private Departures(Scene scene) {
    this.scene = scene;
    scene.worker("--instance-id", SURVIVOR).awaitReady();
    pulse = scene.removes(scene.createGrids(200), 100);
  }

  static void sigterm(Scene scene) {
    var departures = new Departures(scene);
    departures.measure("longest wait, s", Child::close, WITH_ID);
    departures.report("SIGTERM to a worker with an instance id, which stays away", 3);
  }

  static void kill(Scene scene) {
    var departures = new Departures(scene);
    departures.measure("longest wait, with an instance id, s", departures::killAtWorst, WITH_ID);
    departures.measure("longest wait, with none, s", departures::killAtWorst);
    departures.report("kill -9, and the survivor takes over", 8);
  }

  private void measure(String name, Consumer<Child> departure, String... options) {
    for (int round = 0; round < Figures.ROUNDS; round++) {
      Child leaver = join(options);
      figures.add(name, pulse.around(() -> departure.accept(leaver)).longestWait());
    }
  }

  private Child join(String... options) {
    Child worker = scene.worker(options).awaitReady();
    scene.awaitShared(worker, 2);
    pulse.warmUp();
    return worker;
  }

  /**
   * The worst moment is in an open transaction, which holds up every reader until it is aborted.
   */
  private void killAtWorst(Child leaver) {
    var open = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
    leaver.await(
        () ->
            Failures.await(scene.bench.admin.listTransactions(open).all()).stream()
                .map(TransactionListing::transactionalId)
                .anyMatch(id -> id.contains(Wallgrid.PUZZLE) && !id.contains(SURVIVOR)));
    leaver.kill();
  }

  private void report(String title, int wantedSeconds) {
    figures.print(title);
    figures.names().forEach(name -> figures.printLimit(name, wantedSeconds));
  }
}
