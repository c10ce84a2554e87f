package dev.puzzleq.cli.submit;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The jobs to send. Plain jobs pass as they are read. An export's jobs replace live grids, so from
 * an export's first line on, the input is checked to its end and waits in a temporary file.
 */
final class CheckedJobs implements AutoCloseable {
  private final JobFile file;
  private volatile @Nullable DataInputStream checked;
  private @Nullable Piece ahead;
  private long given;
  private long total;

  CheckedJobs(JobFile file) {
    this.file = file;
  }

  String name() {
    return file.name();
  }

  /** How many jobs there seem to be in all, or -1 if that is unknown. */
  long expected() {
    if (checked != null) {
      return total;
    }
    return file.share() > 0 ? Math.round(given / file.share()) : -1;
  }

  /** Returns null at the end. Throws {@link Exit} in place of the first job of a damaged export. */
  @Nullable Piece next() {
    try {
      DataInputStream held = checked;
      Piece piece = held == null ? nextPlain() : given < total ? load(held) : null;
      if (held == null && piece != null && beginsExport(piece)) {
        holdTheRest(piece);
        return next();
      }
      given++;
      return piece;
    } catch (IOException e) {
      throw Exit.cannot("use", "a temporary file", e);
    }
  }

  /** Lines taken from the end of an export are plain jobs, and its count is none of them. */
  private @Nullable Piece nextPlain() {
    Piece piece = read();
    while (piece != null
        && (ExportMarks.count(piece).isPresent() || ExportMarks.isJvmNotice(piece))) {
      piece = read();
    }
    return piece;
  }

  private @Nullable Piece read() {
    Piece piece = ahead == null ? file.next() : ahead;
    ahead = null;
    return piece;
  }

  /** An input that is nothing but a part of the first line is an export too, cut very short. */
  private boolean beginsExport(Piece piece) {
    if (ExportMarks.isFirst(piece)) {
      return true;
    }
    if (given > 0 || !ExportMarks.isStartOfFirst(piece)) {
      return false;
    }
    ahead = file.next();
    return ahead == null;
  }

  private void holdTheRest(Piece first) throws IOException {
    var spool =
        FileChannel.open(Files.createTempFile("puzzleq-", null), READ, WRITE, DELETE_ON_CLOSE);
    checked = new DataInputStream(new BufferedInputStream(Channels.newInputStream(spool)));
    var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(spool)));
    total = given;
    try (var progress = new Progress("checking", false)) {
      for (Piece piece = first; piece != null; piece = nextPlain()) {
        if (ExportMarks.isStartOfFirst(piece)) {
          holdExport(piece.line(), out, progress);
        } else {
          store(piece, out);
        }
      }
    }
    out.flush();
    spool.position(0);
  }

  private void holdExport(int firstLine, DataOutputStream out, Progress progress)
      throws IOException {
    long jobs = 0;
    for (Piece piece = read(); piece != null && !ExportMarks.isFirst(piece); piece = read()) {
      Optional<Long> count = ExportMarks.count(piece);
      if (count.isPresent()) {
        if (count.get() == jobs) {
          return;
        }
        throw refusal(firstLine, "has " + jobs + " jobs, but its last line counts " + count.get());
      }
      try {
        InputJob.read(piece, JsonIn.readAsWritten(piece.text()));
      } catch (InvalidField | Rejection bad) {
        throw refusal(
            firstLine,
            "is cut short or damaged at line " + piece.line() + " (" + bad.getMessage() + ")");
      }
      store(piece, out);
      jobs++;
      progress.update(total, file.share() > 0 ? Math.round(total / file.share()) : -1);
    }
    throw refusal(firstLine, "is cut short: its last line, which counts its jobs, is missing");
  }

  private Exit refusal(int firstLine, String fault) {
    return new Exit(
        Exit.USAGE,
        "the export that begins at line %s of %s %s. None of it was sent. Use a whole export or, to send these jobs as they are, remove %s"
            .formatted(firstLine, name(), fault, ExportMarks.FIRST));
  }

  private void store(Piece piece, DataOutputStream out) throws IOException {
    out.writeInt(piece.text().length);
    out.write(piece.text());
    out.writeLong(piece.size());
    out.writeInt(piece.line());
    out.writeInt(piece.column());
    total++;
  }

  private static Piece load(DataInputStream in) throws IOException {
    return new Piece(in.readNBytes(in.readInt()), in.readLong(), in.readInt(), in.readInt());
  }

  @Override
  public void close() throws IOException {
    DataInputStream held = checked;
    if (held != null) {
      held.close();
    }
  }
}
