package dev.puzzleq.faults;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Passes Kafka's protocol through, but can let commits reach the broker and lose their answers. */
final class CommitLosingProxy implements AutoCloseable {
  private static final short END_TXN = 26;

  final AtomicInteger answersLost = new AtomicInteger();
  volatile boolean losing;

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  CommitLosingProxy(int brokerPort) throws IOException {
    inBackground(
        () -> {
          while (true) {
            connect(server.accept(), brokerPort);
          }
        });
  }

  String address() {
    return "127.0.0.1:" + server.getLocalPort();
  }

  private void connect(Socket client, int brokerPort) throws IOException {
    var broker = new Socket(server.getInetAddress(), brokerPort);
    Set<Integer> doomed = ConcurrentHashMap.newKeySet();
    // A request starts with its kind, its version and an id; the answer starts with that id.
    inBackground(
        () ->
            relay(
                client,
                broker,
                request ->
                    !(losing && request.getShort(0) == END_TXN) || doomed.add(request.getInt(4))));
    inBackground(
        () ->
            relay(
                broker,
                client,
                answer -> !doomed.contains(answer.getInt(0)) || answersLost.incrementAndGet() < 0));
  }

  /** Copies frames until one may not pass, and then drops the connection. */
  private static Void relay(Socket from, Socket to, Predicate<ByteBuffer> passes)
      throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      var in = new DataInputStream(from.getInputStream());
      var out = new DataOutputStream(new BufferedOutputStream(to.getOutputStream()));
      for (byte[] frame = in.readNBytes(in.readInt());
          passes.test(ByteBuffer.wrap(frame));
          frame = in.readNBytes(in.readInt())) {
        out.writeInt(frame.length);
        out.write(frame);
        out.flush();
      }
    }
    return null;
  }

  /** The task ends, with an exception that nobody needs, when its socket closes. */
  private static void inBackground(Callable<Void> task) {
    var thread = new Thread(new java.util.concurrent.FutureTask<>(task));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
