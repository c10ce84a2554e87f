package dev.puzzleq.gateway.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.puzzleq.contracts.internal.Failures;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Jetty on one port. A connection takes a thread only while it has bytes to process, so a slow or
 * half-sent request holds up no other.
 */
public final class WebServer implements AutoCloseable {
  /** A load balancer must close an idle connection first, and Google's keeps one for 600 s. */
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(620);

  private static final Duration IDLE_TIMEOUT_WHEN_FULL = Duration.ofSeconds(1);
  private static final int THREADS = 16;
  private static final int HEADER_BYTES = 16 * 1024;

  /** The JDK's default of 50 makes a burst of callers wait for TCP to retransmit. */
  private static final int ACCEPT_QUEUE = 4096;

  private final Server server;
  private final ServerConnector connector;
  private final GracefulHandler requests;

  private WebServer(
      InetSocketAddress address,
      Handler.Wrapper outer,
      Request.Handler routes,
      Request.Handler errors) {
    var threads = new QueuedThreadPool(THREADS, 2);
    threads.setName("http");
    threads.setDaemon(true);
    server = new Server(threads);
    connector = connector(server);
    connector.setHost(address.getHostString());
    connector.setPort(address.getPort());
    connector.setAcceptQueueSize(ACCEPT_QUEUE);
    connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    server.addConnector(connector);
    server.addBean(connectionLimit(server));
    requests =
        new GracefulHandler(
            new Handler.Abstract() {
              @Override
              public boolean handle(Request request, Response response, Callback done)
                  throws Exception {
                CallerEndPoint.of(request).limitStallsOf(request);
                return routes.handle(request, response, done);
              }
            });
    outer.setHandler(requests);
    server.setHandler(outer);
    server.setErrorHandler(errors);
  }

  public static WebServer listen(InetSocketAddress address, HealthRoutes health)
      throws IOException {
    return listen(address, new Handler.Wrapper(), health.alone(), new ErrorHandler());
  }

  /**
   * {@code outer} sees each request before the routes. {@code errors} answers the requests that
   * Jetty itself refuses, with the status already set.
   */
  public static WebServer listen(
      InetSocketAddress address,
      Handler.Wrapper outer,
      Request.Handler routes,
      Request.Handler errors)
      throws IOException {
    if (address.isUnresolved()) {
      throw new IOException("the host has no address");
    }
    var web = new WebServer(address, outer, routes, errors);
    try {
      web.connector.open();
    } catch (IOException e) {
      throw new IOException(Failures.describe(e), e);
    }
    LifeCycle.start(web.server);
    return web;
  }

  private static ServerConnector connector(Server server) {
    return new ServerConnector(server, 1, 1, new HttpConnectionFactory(configuration())) {
      @Override
      protected CallerEndPoint newEndPoint(
          SocketChannel channel, ManagedSelector selector, SelectionKey key) {
        var caller = new CallerEndPoint(channel, selector, key, getScheduler(), getExecutor());
        caller.setIdleTimeout(getIdleTimeout());
        return caller;
      }
    };
  }

  private static HttpConfiguration configuration() {
    var http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(HEADER_BYTES);
    // The cache of header values would cost each connection about 100 kB.
    http.setHeaderCacheSize(0);
    // A key in a path may hold any byte, %2F included. Jetty's stricter modes protect servers that
    // map paths to files, which this one never does.
    http.setUriCompliance(UriCompliance.UNSAFE);
    return http;
  }

  /** At the limit, new connections wait while idle ones are closed to make room. */
  private static NetworkConnectionLimit connectionLimit(Server server) {
    var limit =
        new NetworkConnectionLimit(mostConnections(Runtime.getRuntime().maxMemory()), server);
    limit.setEndPointIdleTimeout(IDLE_TIMEOUT_WHEN_FULL.toMillis());
    return limit;
  }

  /** A few file descriptors are left for Kafka and the JVM. */
  public static int mostConnections(long heapBytes) {
    long descriptors =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getMaxFileDescriptorCount()
            : Integer.MAX_VALUE;
    return (int) Math.min(heapBytes / (4 * HEADER_BYTES), descriptors - 256);
  }

  public int port() {
    return connector.getLocalPort();
  }

  /** Takes no new request, and waits at most so long for those under way to be answered. */
  @SuppressWarnings("FutureReturnValueIgnored") // idle connections are not worth waiting for
  public void drain(Duration limit) {
    var answered = requests.shutdown();
    connector.shutdown();
    answered.completeOnTimeout(null, limit.toMillis(), MILLISECONDS).join();
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
  }
}
