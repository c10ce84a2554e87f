package dev.puzzleq.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A directory that one broker holds at a time. A temporary one is deleted on close. */
record DataDirectory(Path path, boolean temporary, FileChannel lock) implements AutoCloseable {

  static DataDirectory open(@Nullable Path given) {
    try {
      Path path = (given == null ? Files.createTempDirectory("puzzleq-") : given).toAbsolutePath();
      if (path.toString().contains(",")) {
        throw new IllegalArgumentException(
            "Kafka cannot use a directory with a comma in its path: " + path);
      }
      Files.createDirectories(path);
      FileChannel lock =
          FileChannel.open(
              path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!acquire(lock)) {
        lock.close();
        throw new IllegalArgumentException(
            "the data directory "
                + path
                + " is in use by another puzzleq; stop that one or choose another");
      }
      return new DataDirectory(path, given == null, lock);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot use the data directory: " + e, e);
    }
  }

  private static boolean acquire(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
      if (temporary) {
        Utils.delete(path.toFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
