package dev.puzzleq.gateway.server;

import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * One caller's connection. Jetty fails any write that is under way when the idle timeout falls due,
 * even one that has only just begun. A response that ends a long wait must therefore restart the
 * idle clock first, and not while Jetty is acting on the old time.
 */
public final class CallerEndPoint extends SocketChannelEndPoint {
  CallerEndPoint(
      SocketChannel channel, ManagedSelector selector, SelectionKey key, Scheduler scheduler) {
    super(channel, selector, key, scheduler);
  }

  public static CallerEndPoint of(Request request) {
    return (CallerEndPoint) request.getConnectionMetaData().getConnection().getEndPoint();
  }

  public synchronized void restartIdleClock() {
    notIdle();
  }

  @Override
  protected synchronized long checkIdleTimeout() {
    return super.checkIdleTimeout();
  }
}
