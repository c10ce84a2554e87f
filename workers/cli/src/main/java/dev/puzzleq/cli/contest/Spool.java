package dev.puzzleq.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.puzzleq.cli.common.Exit;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds output back until all of its input has proved sound: in memory, and past 1 MB on disk. */
final class Spool implements AutoCloseable {
  private static final int MEMORY_BYTES = 1 << 20;
  private static final String FILE = "a temporary file in " + System.getProperty("java.io.tmpdir");

  private final ByteArrayOutputStream newest = new ByteArrayOutputStream();
  private final DataOutputStream entries = new DataOutputStream(newest);
  private @Nullable FileChannel oldest;
  private long size;

  void add(String entry) {
    try {
      byte[] bytes = entry.getBytes(UTF_8);
      entries.writeInt(bytes.length);
      entries.write(bytes);
      size++;
      if (newest.size() > MEMORY_BYTES) {
        spill();
      }
    } catch (IOException e) {
      throw Exit.cannot("write", FILE, e);
    }
  }

  long size() {
    return size;
  }

  /** Reads the entries back, which can be done once. */
  void forEach(Consumer<String> action) {
    try {
      InputStream spilled =
          oldest == null
              ? InputStream.nullInputStream()
              : new BufferedInputStream(Channels.newInputStream(oldest.position(0)));
      var in =
          new DataInputStream(
              new SequenceInputStream(spilled, new ByteArrayInputStream(newest.toByteArray())));
      for (long read = 0; read < size; read++) {
        action.accept(new String(in.readNBytes(in.readInt()), UTF_8));
      }
    } catch (IOException e) {
      throw Exit.cannot("read", FILE, e);
    }
  }

  private void spill() throws IOException {
    if (oldest == null) {
      oldest =
          FileChannel.open(
              Files.createTempFile("puzzleq-", ".spool"), READ, WRITE, DELETE_ON_CLOSE);
    }
    newest.writeTo(Channels.newOutputStream(oldest));
    newest.reset();
  }

  @Override
  public void close() {
    try {
      if (oldest != null) {
        oldest.close();
      }
    } catch (IOException e) {
      throw Exit.cannot("write", FILE, e);
    }
  }
}
