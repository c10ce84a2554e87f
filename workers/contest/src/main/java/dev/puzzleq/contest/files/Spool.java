package dev.puzzleq.contest.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.internal.Exit;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.AutoCloseInputStream;
import org.apache.commons.io.output.DeferredFileOutputStream;

/**
 * Lines that are added first and read afterwards, any number of times. Beyond 1 MB they are kept in
 * a temporary file.
 */
public final class Spool implements Iterable<String>, AutoCloseable {
  private static final String FILE = "a temporary file in " + System.getProperty("java.io.tmpdir");

  private final DeferredFileOutputStream buffer =
      DeferredFileOutputStream.builder().setThreshold(1 << 20).setPrefix("puzzleq-").get();
  private final Writer writer = new BufferedWriter(new OutputStreamWriter(buffer, UTF_8));
  private final List<InputStream> opened = new ArrayList<>();
  private boolean deletesOnExit;

  public void add(String line) {
    try {
      writer.append(line).append('\n');
    } catch (IOException e) {
      throw Exit.cannot("write", FILE, e);
    }
    deleteOnSignal();
  }

  /** The bytes that the lines take, give or take a few thousand. */
  public long size() {
    return buffer.getByteCount();
  }

  /** Ends the adding. The iterator's file is closed at its last line, or else with the spool. */
  @Override
  public synchronized Iterator<String> iterator() {
    try {
      writer.close();
      deleteOnSignal();
      InputStream file = buffer.toInputStream();
      opened.add(file);
      InputStream bytes = AutoCloseInputStream.builder().setInputStream(file).get();
      return new BufferedReader(new InputStreamReader(bytes, UTF_8)).lines().iterator();
    } catch (IOException e) {
      throw Exit.cannot("write", FILE, e);
    }
  }

  private void deleteOnSignal() {
    if (!deletesOnExit && !buffer.isInMemory()) {
      buffer.getFile().deleteOnExit();
      deletesOnExit = true;
    }
  }

  @Override
  public synchronized void close() {
    opened.forEach(IOUtils::closeQuietly);
    try {
      buffer.close();
      Path file = buffer.getPath();
      if (file != null) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw Exit.cannot("write", FILE, e);
    }
  }
}
