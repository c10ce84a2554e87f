package dev.puzzleq.gateway;

import dev.puzzleq.gateway.server.CallerEndPoint;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * One follower's response, and the frames that wait for it. Any thread may offer a frame or end
 * {@link #over}. All else happens on the writer's thread.
 */
final class EventStream {
  static final int MOST_FRAMES = 2048;
  static final int MOST_BYTES = 8 << 20;
  private static final int WRITE_BYTES = 16 * 1024;

  /** Ends with the reason why the stream has to. */
  final CompletableFuture<Void> over = new CompletableFuture<>();

  private final Response response;
  private final Callback done;
  private final CallerEndPoint caller;
  private final Executor writer;
  private final Callback written;
  private final Deque<Frame> frames = new ArrayDeque<>();

  /** How much of the first frame has been written. */
  private int offset;

  private int waitingBytes;

  /** Whether a write is due or under way, or the response has not begun. */
  private boolean busy = true;

  private boolean begun;

  EventStream(Response response, Callback done, Executor writer) {
    this.response = response;
    this.done = done;
    this.caller = CallerEndPoint.of(response.getRequest());
    this.writer = writer;
    this.written =
        Callback.from(
            Callback.InvocationType.NON_BLOCKING, this::goOn, over::completeExceptionally);
    caller.watchForHangUp(over);
  }

  void offer(Frame frame) {
    frame.hold();
    if (!add(frame)) {
      frame.release();
      drop();
    }
  }

  private synchronized boolean add(Frame frame) {
    if (over.isDone() || frames.size() >= MOST_FRAMES || waitingBytes > MOST_BYTES) {
      return false;
    }
    frames.add(frame);
    waitingBytes += frame.bytes.length;
    if (!busy) {
      goOn();
    }
    return true;
  }

  void drop() {
    over.completeExceptionally(Refusal.cannotFollow("the follower has fallen too far behind"));
  }

  synchronized boolean awaits(Frame frame) {
    return frames.contains(frame);
  }

  /** With no frame waiting, the first write sends the headers alone. */
  void begin() {
    if (!over.isDone()) {
      begun = true;
      response
          .getHeaders()
          .put(HttpHeader.CONTENT_TYPE, "text/event-stream")
          .put(HttpHeader.CACHE_CONTROL, "no-store")
          .put("X-Accel-Buffering", "no")
          // The body is then not chunked, so closing the connection is a clean end at any moment.
          .put(HttpFields.CONNECTION_CLOSE);
      write();
    }
  }

  private synchronized void goOn() {
    busy = !frames.isEmpty();
    if (busy) {
      writer.execute(this::write);
    }
  }

  private void write() {
    if (!over.isDone()) {
      caller.restartIdleClock();
      response.write(false, take(), written);
    }
  }

  private synchronized ByteBuffer take() {
    ByteBuffer next = ByteBuffer.allocate(Math.min(waitingBytes, WRITE_BYTES));
    waitingBytes -= next.capacity();
    while (next.hasRemaining()) {
      byte[] bytes = frames.getFirst().bytes;
      int length = Math.min(bytes.length - offset, next.remaining());
      next.put(bytes, offset, length);
      offset += length;
      if (offset == bytes.length) {
        offset = 0;
        frames.removeFirst().release();
      }
    }
    return next.flip();
  }

  /** Returns false if the response has not begun, and so still has to be given. */
  boolean end() {
    caller.stopWatching();
    synchronized (this) {
      frames.forEach(Frame::release);
      frames.clear();
    }
    if (begun) {
      caller.close();
      done.failed(new EofException("the stream has ended"));
    }
    return begun;
  }
}
