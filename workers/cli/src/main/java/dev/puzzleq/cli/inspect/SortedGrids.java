package dev.puzzleq.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.sort.DataReader;
import com.fasterxml.sort.DataReaderFactory;
import com.fasterxml.sort.DataWriter;
import com.fasterxml.sort.DataWriterFactory;
import com.fasterxml.sort.IteratingSorter;
import com.fasterxml.sort.SortConfig;
import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.handlers.wallgrid.GridSnapshot;
import dev.puzzleq.runtime.state.Store;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns a state topic's records into grids, in the order of their names. The records are sorted
 * through temporary files, so the heap holds one grid at a time however many there are.
 */
final class SortedGrids implements AutoCloseable {
  record Grid(Bytes name, int partition, Instant changed, long version, GridSnapshot snapshot) {}

  interface Changes {
    /** Null at the end. */
    @Nullable EntryChange next() throws IOException;
  }

  private final IteratingSorter<EntryChange> sorter;
  private Iterator<EntryChange> sorted = Collections.emptyIterator();
  private @Nullable EntryChange ahead;
  private long folded;
  private final Map<Integer, Long> checksums = new HashMap<>();

  /** Holds about so many bytes of records in the heap. */
  SortedGrids(long heapBytes) {
    var config =
        new SortConfig().withMaxMemoryUsage(heapBytes).withTempFileProvider(SortedGrids::newFile);
    sorter = new IteratingSorter<>(config, new Readers(), new Writers(), EntryChange.BY_GRID);
  }

  /** Reads all the changes before it returns. */
  Stream<Grid> of(Changes changes) {
    try {
      sorted = sorter.sort(reader(changes, () -> {}));
    } catch (IOException e) {
      throw Exit.cannot("write", "to " + System.getProperty("java.io.tmpdir"), e);
    }
    ahead = take();
    return Stream.generate(this::nextGrid).takeWhile(Optional::isPresent).map(Optional::get);
  }

  /** How many changes have gone into the grids so far. */
  long folded() {
    return folded;
  }

  /** What the live entries of a partition add up to, once all grids have been taken. */
  long checksum(int partition) {
    return checksums.getOrDefault(partition, 0L);
  }

  private Optional<Grid> nextGrid() {
    for (EntryChange first = ahead; first != null; first = ahead) {
      var entries = new HashMap<Integer, byte[]>();
      var added = new HashMap<Integer, Long>();
      int partition = first.partition();
      long changed = first.timestamp();
      long version = 0;
      for (var change = ahead; change != null && change.name().equals(first.name()); ) {
        Bytes value = change.value();
        if (value == null) {
          entries.remove(change.index());
        } else {
          entries.put(change.index(), value.get());
        }
        partition = change.partition();
        Long before = added.put(change.index(), change.checksum());
        checksums.merge(partition, change.checksum() - requireNonNullElse(before, 0L), Long::sum);
        changed = Math.max(changed, change.timestamp());
        version = Math.max(version, change.version());
        folded++;
        ahead = take();
        change = ahead;
      }
      byte[] header = entries.remove(0);
      if (header != null) {
        var staged = new Store(unused -> 0, 0).stage(new byte[0]);
        staged.put(0, header);
        entries.forEach(staged::put);
        var snapshot = GridSnapshot.of(staged);
        return Optional.of(
            new Grid(first.name(), partition, Instant.ofEpochMilli(changed), version, snapshot));
      }
    }
    return Optional.empty();
  }

  private @Nullable EntryChange take() {
    return sorted.hasNext() ? sorted.next() : null;
  }

  @Override
  public void close() {
    sorter.close();
  }

  private static File newFile() throws IOException {
    File file = Files.createTempFile("puzzleq-grids-", "").toFile();
    file.deleteOnExit(); // for a command that is interrupted
    return file;
  }

  private static DataReader<EntryChange> reader(Changes changes, Closeable source) {
    return new DataReader<>() {
      private boolean ended;

      @Override
      public @Nullable EntryChange readNext() throws IOException {
        EntryChange next = ended ? null : changes.next();
        if (next == null) {
          close();
        }
        return next;
      }

      @Override
      public int estimateSizeInBytes(EntryChange change) {
        return change.heapBytes();
      }

      @Override
      public void close() throws IOException {
        ended = true;
        source.close();
      }
    };
  }

  private static final class Readers extends DataReaderFactory<EntryChange> {
    @Override
    public DataReader<EntryChange> constructReader(InputStream file) {
      var in = new DataInputStream(new BufferedInputStream(file));
      return reader(() -> EntryChange.read(in), in);
    }
  }

  private static final class Writers extends DataWriterFactory<EntryChange> {
    @Override
    public DataWriter<EntryChange> constructWriter(OutputStream file) {
      var out = new DataOutputStream(new BufferedOutputStream(file));
      return new DataWriter<>() {
        @Override
        public void writeEntry(EntryChange change) throws IOException {
          change.write(out);
        }

        @Override
        public void close() throws IOException {
          out.close();
        }
      };
    }
  }
}
