package dev.puzzleq.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.Main;
import dev.puzzleq.testing.Program.Result;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Runs a command in the test's JVM, for cases that need no heap limit, signal or real pipe. */
public final class InProcess {
  private InProcess() {}

  public static synchronized Result run(String input, String... arguments) {
    InputStream realIn = System.in;
    OutputStream realOut = Stdout.stream;
    PrintStream realErr = System.err;
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    // Buffered as the real one is, so that a command must flush.
    Stdout.stream = new BufferedOutputStream(out);
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      return new Result(Main.run(arguments), out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setIn(realIn);
      Stdout.stream = realOut;
      System.setErr(realErr);
    }
  }
}
