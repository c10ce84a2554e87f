package dev.puzzleq.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.internal.Exit;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output in UTF-8. Unlike {@code System.out}, it notices when nobody reads any more. */
public final class Stdout {
  /** Tests that run a command in their own JVM replace it. */
  static OutputStream stream =
      new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 64 * 1024);

  private Stdout() {}

  public static void line(String line) {
    text(line);
    text("\n");
  }

  public static void text(String text) {
    try {
      stream.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw failed(e);
    }
  }

  public static void flush() {
    try {
      stream.flush();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** A closed pipe, as after {@code | head}, is no fault. A full disk is. */
  private static Exit failed(IOException e) {
    return String.valueOf(e.getMessage()).contains("pipe")
        ? new Exit(Exit.OK, "")
        : Exit.cannot("write", "standard output", e);
  }
}
