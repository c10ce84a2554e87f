package dev.puzzleq.benchmarks;

import dev.puzzleq.benchmarks.micro.Halls;
import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.job.Handler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * What checking a right answer costs beside solving the same input, from the request's bytes to the
 * reply's. Kafka is left out, since its share would bring every ratio closer to 1.
 */
final class Checks {
  private static final int WARM_UP_ROUNDS = 8;
  private static final int ROUNDS = Integer.getInteger("rounds", 15);
  private static final Duration TURN = Duration.ofMillis(80);
  private static final JsonMapper JSON = JsonMapper.shared();

  private record Pair(String name, Handler handler, Object solve, Object check) {}

  private Checks() {}

  static void run() {
    var figures = new Figures();
    List<Pair> pairs = pairs();
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (Pair pair : pairs) {
        double solving = micros(pair.handler(), pair.solve());
        double checking = micros(pair.handler(), pair.check());
        if (round >= 0) {
          figures.add(pair.name() + ", solve", solving);
          figures.add(pair.name() + ", check", checking);
        }
      }
    }
    figures.print("Microseconds for one job");
    pairs.forEach(pair -> figures.printRatio(pair.name() + ", check", pair.name() + ", solve"));
  }

  private static List<Pair> pairs() {
    var random = new SplittableRandom(1);
    IntFunction<String> removeAndCount =
        i -> "remove " + random.nextInt(2, 100) + " " + random.nextInt(2, 100) + "\ncount";
    IntFunction<String> value = i -> "" + random.nextLong(1, 1_000_000_000_000_000L);
    IntFunction<String> legs = i -> random.nextInt(1000) + "X-Y+" + random.nextInt(1000) + "YX";
    return List.of(
        text("wallgrid", Wallgrid.PUZZLE, "100\n" + lines(10_000, removeAndCount)),
        text("diagonals", Diagonals.PUZZLE, lines(10_000, value) + "0\n"),
        text(
            "dice, long routes",
            Dice.PUZZLE,
            "100\n" + lines(100, i -> legs.apply(i).repeat(80) + ".")),
        text(
            "dice, short routes", Dice.PUZZLE, "10000\n" + lines(10_000, i -> legs.apply(i) + ".")),
        text("ninja", Ninja.PUZZLE, "10\n" + lines(10, seed -> hallText(Halls.solvable(seed)))),
        route(),
        game());
  }

  private static Pair text(String name, String puzzle, String input) {
    Handler handler = handler(puzzle);
    ObjectNode solve = JSON.createObjectNode().put("input", input);
    ObjectNode check = solve.deepCopy().set("output", result(handler, solve).get("output"));
    return checked(name, handler, solve, check);
  }

  private static Pair route() {
    Handler handler = handler(Ninja.PUZZLE);
    var solve = (ObjectNode) JSON.readTree(JsonOut.bytes(Halls.solvable(1)));
    JsonNode route = result(handler, solve);
    ObjectNode check =
        solve.deepCopy().set("entry", route.get("entry")).set("moves", route.get("moves"));
    return checked("ninja route", handler, solve, check);
  }

  private static Pair checked(String name, Handler handler, JsonNode solve, JsonNode claim) {
    var check = Map.of("check", claim);
    JsonNode verdict = result(handler, check);
    Bench.check(verdict.get("correct").asBoolean(), name + " fails its own answer: " + verdict);
    return new Pair(name, handler, solve, check);
  }

  /** Saper has no check, so its referee follows the game that the player plays on that board. */
  private static Pair game() {
    Handler handler = handler(Saper.PUZZLE);
    var bomb = Map.of("row", 2, "column", 2);
    var play = Map.of("bomb", bomb);
    List<String> moves =
        result(handler, play)
            .get("transcript")
            .valueStream()
            .map(JsonNode::asString)
            .filter(line -> line.startsWith("odkryj") || line.startsWith("bomba"))
            .toList();
    var referee = Map.of("referee", Map.of("moves", moves, "bomb", bomb));
    JsonNode verdict = result(handler, referee);
    Bench.check(verdict.get("verdict").asString().equals("accepted"), "saper lost: " + verdict);
    return new Pair("saper referee", handler, play, referee);
  }

  private static double micros(Handler handler, Object message) {
    byte[] request = JSON.writeValueAsBytes(message);
    int length = answer(handler, request).length;
    int calls = 0;
    long start = System.nanoTime();
    for (; System.nanoTime() - start < TURN.toNanos(); calls++) {
      Bench.check(answer(handler, request).length == length, "the reply changed");
    }
    return Bench.secondsSince(start) * 1e6 / calls;
  }

  private static JsonNode result(Handler handler, Object request) {
    return JSON.readTree(answer(handler, JSON.writeValueAsBytes(request))).get("result");
  }

  private static byte[] answer(Handler handler, byte[] request) {
    JsonIn json = JsonIn.read(request);
    Message result =
        handler instanceof Handler.Stateless stateless
            ? stateless.handle(json.root())
            : ((Handler.Stateful) handler)
                .handle(
                    json.root(),
                    access -> {
                      throw new IllegalStateException("a text needs no grid");
                    });
    return Envelope.ok(json.id(), handler.name(), result);
  }

  private static Handler handler(String puzzle) {
    return Puzzles.all().stream().filter(one -> one.name().equals(puzzle)).findAny().orElseThrow();
  }

  private static String hallText(Ninja hall) {
    List<Ninja.Guard> guards = hall.guards();
    return hall.n()
        + " "
        + guards.size()
        + "\n"
        + lines(guards.size(), i -> guardText(guards.get(i)));
  }

  private static String guardText(Ninja.Guard guard) {
    return guard.row() + " " + guard.column() + " " + guard.facing().name().charAt(0);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }
}
