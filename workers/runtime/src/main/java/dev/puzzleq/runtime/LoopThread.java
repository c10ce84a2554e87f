package dev.puzzleq.runtime;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.loop.Loop;
import dev.puzzleq.runtime.loop.Meters;
import dev.puzzleq.runtime.loop.StateAccess;
import dev.puzzleq.runtime.loop.Wiring;
import dev.puzzleq.runtime.state.DerivedCache;
import dev.puzzleq.runtime.state.Homes;
import dev.puzzleq.runtime.state.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loop on real clients and a thread of its own, with the signs by which its health is judged. */
final class LoopThread {
  private static final Logger LOG = LoggerFactory.getLogger(LoopThread.class);

  private final Loop loop;
  private final Clients clients;
  private final BooleanSupplier inTouch;
  private final Thread thread;
  private final CompletableFuture<?> ended;
  private volatile boolean stepped;
  private volatile int stillSeconds;
  private boolean wasInTouch = true;

  /** Runs until {@code ended} completes, and completes it if the loop cannot go on. */
  LoopThread(
      WorkerSettings settings,
      Handler handler,
      int index,
      Clients clients,
      Cluster cluster,
      @Nullable Homes homes,
      @Nullable MeterRegistry registry,
      CompletableFuture<?> ended) {
    this.clients = clients;
    this.ended = ended;
    StateAccess state = null;
    if (handler instanceof Handler.Stateful stateful && homes != null) {
      var cache = new DerivedCache(settings.derivedCacheBytes());
      Supplier<Store> stores = () -> new Store(cache, stateful::footprint, settings.quota(homes));
      state =
          new StateAccess(
              settings.topics().state(handler.puzzle()),
              homes,
              stateful.noun(),
              stores,
              clients.stateReader());
    }
    Consumer<byte[], byte[]> consumer = clients.consumer();
    var meters =
        new Meters(registry != null ? registry : new CompositeMeterRegistry(), handler, index);
    inTouch = Clients.inTouch(consumer);
    loop =
        new Loop(
            new Wiring(
                handler,
                settings.topics(),
                settings.replyTopics(),
                consumer,
                clients::transactionalProducer,
                cluster,
                state,
                meters,
                settings.batchBytes(),
                System::nanoTime));
    thread = new Thread(this::run, handler.puzzle() + "-" + index);
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    try {
      while (!ended.isDone()) {
        loop.step();
        stepped = true;
      }
      loop.finish();
    } catch (RuntimeException | Error failure) {
      ended.completeExceptionally(failure);
    } finally {
      clients.close();
      loop.close();
    }
  }

  /** Called once a second. Counting calls, not time, keeps a frozen process from seeming stuck. */
  void watch() {
    stillSeconds = stepped ? 0 : stillSeconds + 1;
    stepped = false;
    if (inTouch.getAsBoolean() != wasInTouch) {
      wasInTouch = !wasInTouch;
      if (wasInTouch) {
        LOG.info("{} is in touch with Kafka again", name());
      } else {
        LOG.warn("{} has lost touch with Kafka; waiting for it", name());
      }
    }
  }

  int stillSeconds() {
    return stillSeconds;
  }

  boolean isReady() {
    return loop.isReady() && inTouch.getAsBoolean();
  }

  String name() {
    return thread.getName();
  }

  void join(long deadlineNanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
  }
}
