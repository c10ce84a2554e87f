package dev.puzzleq.cli.submit;

import dev.puzzleq.cli.common.Exit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Replies that wait their turn to be printed: in memory up to a bound, and past it on disk. */
final class HeldReplies {
  sealed interface Held {}

  private record InMemory(ByteBuffer reply) implements Held {}

  private record OnDisk(Path file) implements Held {}

  private final long limit;
  private final AtomicLong inMemory = new AtomicLong();

  HeldReplies(long limit) {
    this.limit = limit;
  }

  Held keep(byte[] reply) {
    // Small replies are bounded by their number.
    if (reply.length < 2048 || inMemory.get() + reply.length <= limit) {
      inMemory.addAndGet(reply.length);
      return new InMemory(ByteBuffer.wrap(reply));
    }
    try {
      Path file = Files.createTempFile("puzzleq-", ".json");
      file.toFile().deleteOnExit();
      return new OnDisk(Files.write(file, reply));
    } catch (IOException e) {
      throw Exit.cannot("write", "a temporary file", e);
    }
  }

  byte[] take(Held held) {
    if (held instanceof InMemory kept) {
      inMemory.addAndGet(-kept.reply().capacity());
      return kept.reply().array();
    }
    Path file = ((OnDisk) held).file();
    try {
      byte[] reply = Files.readAllBytes(file);
      Files.delete(file);
      return reply;
    } catch (IOException e) {
      throw Exit.cannot("read", file, e);
    }
  }
}
