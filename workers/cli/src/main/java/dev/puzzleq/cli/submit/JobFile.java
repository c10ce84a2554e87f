package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.AutoCloseInputStream;
import org.jspecify.annotations.Nullable;

/** A file of jobs, or standard input, read one job at a time in bounded memory. */
final class JobFile {
  private final String name;
  private final long size;
  private final InputStream stream;
  private @Nullable JobSplitter jobs;
  private boolean utf16;

  JobFile(String name, InputStream stream, long size) {
    this.name = name;
    this.stream = stream;
    this.size = size;
  }

  /** No file means standard input. */
  static JobFile open(@Nullable Path file) {
    try {
      if (file != null && Files.isDirectory(file)) {
        throw new IOException("it is a directory");
      }
      return file == null
          ? new JobFile("standard input", System.in, 0)
          : new JobFile(file.toString(), Files.newInputStream(file), Files.size(file));
    } catch (IOException e) {
      throw Exit.cannot("read", String.valueOf(file), e);
    }
  }

  String name() {
    return name;
  }

  /** How much has been read, from 0 to 1; 0 if the size is unknown. */
  double share() {
    return size == 0 || jobs == null ? 0 : (double) jobs.position() * (utf16 ? 2 : 1) / size;
  }

  /** Returns null at the end. It waits for no more input than the job's last line. */
  @Nullable Piece next() {
    try {
      if (jobs == null) {
        // If it were read again after its end, a terminal would wait for another Ctrl-D.
        InputStream once = AutoCloseInputStream.builder().setInputStream(stream).get();
        // UTF-8 passes through byte for byte, so a bad byte fails its own job and no other.
        InputStreamReader reader = TextFiles.reader(once, ISO_8859_1);
        utf16 = !Charset.forName(reader.getEncoding()).equals(ISO_8859_1);
        jobs = new JobSplitter(reader, utf16 ? UTF_8 : ISO_8859_1);
      }
      return jobs.next();
    } catch (CharacterCodingException e) {
      int line = jobs == null ? 1 : jobs.line();
      throw new Exit(Exit.USAGE, name + " is not valid UTF-16 after line " + line, e);
    } catch (IOException e) {
      throw Exit.cannot("read", name, e);
    }
  }
}
