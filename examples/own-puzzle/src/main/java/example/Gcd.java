package example;

import dev.puzzleq.api.StatelessPuzzle;
import java.math.BigInteger;

/** Finds the greatest common divisor of two integers. */
public final class Gcd implements StatelessPuzzle<Gcd.Pair, Gcd.Divisor> {
  public record Pair(long a, long b) {}

  public record Divisor(BigInteger gcd) {}

  @Override
  public String name() {
    return "gcd";
  }

  @Override
  public Divisor handle(Pair request) {
    return new Divisor(BigInteger.valueOf(request.a()).gcd(BigInteger.valueOf(request.b())));
  }
}
