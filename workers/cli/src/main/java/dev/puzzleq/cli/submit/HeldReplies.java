package dev.puzzleq.cli.submit;

import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.output.DeferredFileOutputStream;

/** Replies that wait their turn to be printed: in memory up to a bound, and past it on disk. */
final class HeldReplies implements AutoCloseable {
  /** Replies up to this size stay in memory, where the window of jobs in flight bounds them. */
  private static final int SMALL = 2048;

  private final AtomicLong room;
  private final Set<Path> files = ConcurrentHashMap.newKeySet();

  HeldReplies(int bytesInMemory) {
    room = new AtomicLong(bytesInMemory);
  }

  DeferredFileOutputStream keep(byte[] reply) {
    try (var held =
        DeferredFileOutputStream.builder()
            .setThreshold((int) Math.max(SMALL, room.getAndAdd(-reply.length)))
            .setBufferSize(Math.min(reply.length, SMALL))
            .setPrefix("puzzleq-")
            .get()) {
      held.write(reply);
      if (!held.isInMemory()) {
        files.add(held.getPath());
      }
      return held;
    } catch (IOException e) {
      throw Exit.cannot("write", "a temporary file", e);
    }
  }

  byte[] take(DeferredFileOutputStream held) {
    room.addAndGet(held.getByteCount());
    if (held.isInMemory()) {
      return held.getData();
    }
    try {
      byte[] reply = Files.readAllBytes(held.getPath());
      Files.delete(held.getPath());
      files.remove(held.getPath());
      return reply;
    } catch (IOException e) {
      throw Exit.cannot("read", held.getPath(), e);
    }
  }

  /** Deletes the replies that were never printed. */
  @Override
  public void close() throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
  }
}
