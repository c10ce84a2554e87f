package dev.puzzleq.gateway.server;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/** One caller's connection, with what Jetty lacks for a call that waits long for its response. */
public final class CallerEndPoint extends SocketChannelEndPoint {
  private static final Duration HANG_UP_CHECK_INTERVAL = Duration.ofMillis(500);
  private static final long STALL_MILLIS = 75_000;
  private static final int READ_AHEAD_BYTES = 1024;

  private final Executor executor;

  /** What a check read of the caller's next request. Its monitor guards the watch too. */
  private final ByteBuffer ahead = BufferUtil.allocate(READ_AHEAD_BYTES);

  private @Nullable Future<?> watched;
  private Scheduler.@Nullable Task nextCheck;
  private volatile boolean serving;

  CallerEndPoint(
      SocketChannel channel,
      ManagedSelector selector,
      SelectionKey key,
      Scheduler scheduler,
      Executor executor) {
    super(channel, selector, key, scheduler);
    this.executor = executor;
  }

  public static CallerEndPoint of(Request request) {
    return (CallerEndPoint) request.getConnectionMetaData().getConnection().getEndPoint();
  }

  /**
   * Jetty fails any write that is under way when the idle timeout falls due, even one that has only
   * just begun. A response that ends a long wait must therefore restart the idle clock first, and
   * not while Jetty is acting on the old time.
   */
  public synchronized void restartIdleClock() {
    notIdle();
  }

  /**
   * Gives the connection a shorter timeout until this request is over. Jetty's own setting for that
   * would override its limit on connections, which sets every timeout low and later high again.
   */
  void limitStallsOf(Request request) {
    synchronized (this) {
      serving = true;
    }
    Request.addCompletionListener(request, failure -> serving = false);
  }

  @Override
  public long getIdleTimeout() {
    return serving ? Math.min(super.getIdleTimeout(), STALL_MILLIS) : super.getIdleTimeout();
  }

  /** Returns the time until the next check, which must be early enough for a request to come. */
  @Override
  protected synchronized long checkIdleTimeout() {
    return Math.min(super.checkIdleTimeout(), STALL_MILLIS);
  }

  /**
   * Cancels the work if the caller closes its side. Only a read shows that, and Jetty does not read
   * between a request's end and its response. Call {@link #stopWatching} before responding.
   */
  public void watchForHangUp(Future<?> work) {
    synchronized (ahead) {
      watched = work;
      nextCheck = getScheduler().schedule(() -> check(work), HANG_UP_CHECK_INTERVAL);
    }
  }

  public void stopWatching() {
    synchronized (ahead) {
      if (nextCheck != null) {
        nextCheck.cancel();
      }
      nextCheck = null;
      watched = null;
    }
  }

  private void check(Future<?> work) {
    synchronized (ahead) {
      if (work != watched) {
        return;
      }
      if (!readsToItsEnd()) {
        watchForHangUp(work);
        return;
      }
    }
    work.cancel(false);
  }

  private boolean readsToItsEnd() {
    try {
      int read;
      do {
        read = super.fill(ahead);
      } while (read > 0);
      return read < 0;
    } catch (IOException reset) {
      return true;
    }
  }

  @Override
  public int fill(ByteBuffer buffer) throws IOException {
    synchronized (ahead) {
      if (ahead.hasRemaining()) {
        return BufferUtil.append(buffer, ahead);
      }
    }
    return super.fill(buffer);
  }

  /** The selector knows nothing of bytes that were read ahead. */
  @Override
  protected void needsFillInterest() {
    synchronized (ahead) {
      if (ahead.hasRemaining()) {
        executor.execute(getFillInterest()::fillable);
        return;
      }
    }
    super.needsFillInterest();
  }
}
