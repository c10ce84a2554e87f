package dev.puzzleq.runtime.loop;

/** The loop's consumer gets no answer from a cluster that does answer others. A new one may. */
public final class ConsumerStuck extends RuntimeException {
  private static final long serialVersionUID = 1;

  ConsumerStuck(String what) {
    super(what);
  }
}
