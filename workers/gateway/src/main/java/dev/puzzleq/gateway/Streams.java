package dev.puzzleq.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.puzzleq.client.Following;
import dev.puzzleq.client.KeyEvent;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * The open streams of events. One thread writes to them in turn, and never blocks. So when it is
 * idle an event goes out at once, and when it is busy each write takes along all that has gathered.
 */
final class Streams implements AutoCloseable {
  private static final int COMMENT_EVERY_SECONDS = 15;

  private final int most;
  private final Transfers transfers;
  private final Set<EventStream> open = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService writer =
      new ScheduledThreadPoolExecutor(1, Streams::daemon, new ThreadPoolExecutor.DiscardPolicy());

  private record Framed(List<KeyEvent> events, Frame frame) {}

  /** The followers of a key get the same list one after another. */
  private final ThreadLocal<Framed> latest = ThreadLocal.withInitial(() -> framed(List.of()));

  private boolean stopping;

  @SuppressWarnings("FutureReturnValueIgnored") // the task ends when the writer is shut down
  Streams(int most, Transfers transfers) {
    this.most = most;
    this.transfers = transfers;
    writer.scheduleWithFixedDelay(
        this::comment, COMMENT_EVERY_SECONDS, COMMENT_EVERY_SECONDS, SECONDS);
  }

  private static Thread daemon(Runnable task) {
    var thread = new Thread(task, "streams");
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Answers with the events that {@code follow} gives its listener.
   *
   * @return fails if the stream could not begin, in which case the response is left to the caller
   */
  @SuppressWarnings("FutureReturnValueIgnored") // every failure ends up in the future returned
  CompletableFuture<Void> serve(
      Response response, Callback done, Function<Consumer<List<KeyEvent>>, Following> follow) {
    EventStream stream = admit(response, done);
    try {
      Following following = follow.apply(events -> stream.offer(frameOf(events)));
      following.started().thenRunAsync(stream::begin, writer);
      following
          .ended()
          .whenComplete(
              (closed, why) -> stream.over.completeExceptionally(Refusal.ofFollowing(why)));
      stream.over.whenCompleteAsync((never, why) -> following.close(), writer);
    } catch (RuntimeException failure) {
      stream.over.completeExceptionally(failure);
    }
    return stream.over.exceptionallyComposeAsync(
        why -> {
          open.remove(stream);
          return stream.end() ? CompletableFuture.completedFuture(null) : stream.over;
        },
        writer);
  }

  private synchronized EventStream admit(Response response, Callback done) {
    if (stopping) {
      throw Refusal.cannotFollow("the gateway is stopping");
    } else if (open.size() >= most) {
      throw Refusal.cannotFollow("the gateway is full, with " + most + " followers");
    }
    var stream = new EventStream(response, done, writer);
    open.add(stream);
    return stream;
  }

  @SuppressWarnings("ReferenceEquality") // equal lists that are not the same just get a frame each
  private Frame frameOf(List<KeyEvent> events) {
    if (latest.get().events() != events) {
      latest.set(framed(events));
    }
    return latest.get().frame();
  }

  private Framed framed(List<KeyEvent> events) {
    return new Framed(
        events, new Frame(events, transfers, frame -> writer.execute(() -> giveUp(frame))));
  }

  private void giveUp(Frame frame) {
    open.stream().filter(it -> it.awaits(frame)).forEach(EventStream::drop);
  }

  /** Keeps proxies from closing a quiet stream. */
  void comment() {
    Frame comment = frameOf(List.of());
    open.forEach(it -> it.offer(comment));
  }

  int count() {
    return open.size();
  }

  /** Ends every stream at once, and takes no new one. */
  synchronized void stop() {
    stopping = true;
    open.forEach(
        it -> it.over.completeExceptionally(Refusal.cannotFollow("the gateway is stopping")));
  }

  @Override
  public void close() {
    writer.shutdownNow();
  }
}
