package dev.puzzleq.contest.judge;

import dev.puzzleq.contest.files.Folders;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Solver;
import dev.puzzleq.contracts.SaperReferee;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.solvers.saper.Referee;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The tests that every program takes, in the order of the report. */
public final class Exam implements AutoCloseable {
  private final List<Trial> trials;
  private final boolean live;
  private final long seed;

  private Exam(List<Trial> trials, boolean live, long seed) {
    this.trials = trials;
    this.live = live;
    this.seed = seed;
  }

  /** Saper's boards row by row, with the adversary last. The seed gives the order of play. */
  public static Exam ofGames(boolean withAdversary, long seed, Solver solver) {
    List<Trial> games = new ArrayList<>();
    Referee.boards()
        .forEach(
            at -> games.add(new GameTrial(new SaperReferee.Cell(at.row(), at.column()), solver)));
    if (withAdversary) {
      games.add(new GameTrial(null, solver));
    }
    return new Exam(games, true, seed);
  }

  /** The {@code .in} files of a folder, in order of name. */
  public static Exam ofFiles(Contest contest, Path folder, Solver solver) {
    List<Path> files = Folders.entries(folder);
    List<Trial> trials =
        files.stream()
            .filter(file -> Folders.ending(file).equals("in"))
            .<Trial>map(file -> FileTrial.of(contest, file, files, solver))
            .toList();
    if (trials.isEmpty()) {
      throw Exit.usage("the folder " + folder + " has no .in files");
    }
    return new Exam(trials, false, 0);
  }

  public int size() {
    return trials.size();
  }

  List<Trial> trials() {
    return trials;
  }

  /** Shuffled, or a saper program that could count its runs would know where the bomb is. */
  List<Trial> inOrderOfPlay() {
    List<Trial> order = new ArrayList<>(trials);
    Collections.shuffle(order, new Random(seed));
    return order;
  }

  boolean isLive() {
    return live;
  }

  long seed() {
    return seed;
  }

  @Override
  public void close() {
    trials.forEach(Trial::close);
  }
}
