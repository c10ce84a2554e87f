package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Many streams of events, read by one thread that notes when each event is whole. It uses plain
 * sockets, since an HTTP client would take more of the shared cores than the gateway does.
 */
final class Audience implements AutoCloseable {
  private final Selector selector = Selector.open();
  private final List<Stream> streams = new ArrayList<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(256 * 1024);
  private final long[][] arrivals;
  private final CompletableFuture<Void> reading;
  private volatile boolean closed;

  /** It keeps the times of the last {@code versions} events. */
  Audience(int port, String path, int size, int versions) throws IOException {
    arrivals = new long[versions][size];
    for (int i = 0; i < size; i++) {
      var stream = new Stream(i, connect(port, path, 128 * 1024));
      stream.socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, stream);
      streams.add(stream);
    }
    reading = CompletableFuture.runAsync(this::read, task -> new Thread(task).start());
  }

  static SocketChannel connect(int port, String path, int receiveBytes) throws IOException {
    SocketChannel socket =
        SocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, receiveBytes);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.write(US_ASCII.encode("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n"));
    return socket;
  }

  private void read() {
    try {
      while (!closed) {
        selector.select(key -> ((Stream) key.attachment()).read());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails if any stream has ended or skipped a version. */
  boolean allHave(long version) {
    reading.getNow(null);
    return streams.stream().allMatch(it -> it.version >= version);
  }

  long[] arrivalsOf(long version) {
    return arrivals[(int) (version % arrivals.length)];
  }

  private final class Stream {
    final int number;
    final SocketChannel socket;
    volatile long version;
    private long id;
    private boolean inId;
    private boolean atLineStart;

    Stream(int number, SocketChannel socket) {
      this.number = number;
      this.socket = socket;
    }

    void read() {
      try {
        Bench.check(socket.read(buffer.clear()) >= 0, "a stream has ended");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      long now = System.nanoTime();
      byte[] bytes = buffer.array();
      for (int i = 0; i < buffer.position(); i++) {
        byte next = bytes[i];
        if (atLineStart && next == '\n' && id > 0) {
          Bench.check(version == 0 || id == version + 1, "a stream has a gap");
          arrivalsOf(id)[number] = now;
          version = id;
          id = 0;
        }
        inId = atLineStart ? next == 'i' : inId;
        id = inId && Character.isDigit(next) ? id * 10 + next - '0' : id;
        atLineStart = next == '\n';
      }
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    selector.wakeup();
    reading.join();
    for (Stream stream : streams) {
      stream.socket.close();
    }
    selector.close();
  }
}
