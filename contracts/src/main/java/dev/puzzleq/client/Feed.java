package dev.puzzleq.client;

import static dev.puzzleq.client.Follower.Stage.AWAITS_SNAPSHOT;
import static dev.puzzleq.client.Follower.Stage.IN_STEP;
import static dev.puzzleq.client.Follower.Stage.WANTS_SNAPSHOT;

import dev.puzzleq.contracts.internal.Failures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The followers of one key. Each gets a snapshot, and then every later event. An event that does
 * not lead on from a follower's version gets it a new snapshot.
 *
 * <p>One snapshot is asked for at a time, for all who want one by then. Whoever comes later waits
 * for the next, since this one may be older than a change that it has just made.
 *
 * <p>Listeners are called under this object's monitor, which keeps them in order. Futures are
 * completed outside it.
 */
final class Feed {
  /** If more arrives while a snapshot is awaited, the oldest goes, and shows as a gap. */
  private static final int MOST_RECENT_BYTES = 256 * 1024;

  /** Null for a puzzle that has no snapshots, whose followers get whatever events come. */
  private final @Nullable Supplier<CompletableFuture<KeyEvent>> snapshots;

  private final List<Follower> followers = new CopyOnWriteArrayList<>();

  /** The events since the snapshot under way was asked for. It includes all earlier ones. */
  private final Deque<KeyEvent> recent = new ArrayDeque<>();

  private long recentBytes;
  private boolean asking;

  Feed(@Nullable Supplier<CompletableFuture<KeyEvent>> snapshots) {
    this.snapshots = snapshots;
  }

  void add(Follower follower) {
    followers.add(follower);
  }

  /** Returns whether it was the last. */
  boolean remove(Follower follower) {
    followers.remove(follower);
    return followers.isEmpty();
  }

  /** Starts those who wait. The events topic must have its reader in place by now. */
  @SuppressWarnings("FutureReturnValueIgnored") // the callback takes both outcomes
  void serve() {
    if (snapshots == null) {
      followers.forEach(it -> it.started.complete(null));
    } else if (beginAsking()) {
      snapshots.get().whenComplete(this::answered);
    }
  }

  private synchronized boolean beginAsking() {
    if (asking) {
      return false;
    }
    List<Follower> wanting = at(WANTS_SNAPSHOT);
    wanting.forEach(it -> it.stage = AWAITS_SNAPSHOT);
    asking = !wanting.isEmpty();
    return asking;
  }

  private void answered(@Nullable KeyEvent snapshot, Throwable failure) {
    var afterwards = new ArrayList<Runnable>();
    synchronized (this) {
      List<KeyEvent> first = snapshot == null ? List.of() : List.of(snapshot);
      List<KeyEvent> since = List.copyOf(recent);
      for (Follower follower : at(AWAITS_SNAPSHOT)) {
        if (snapshot != null) {
          follower.stage = IN_STEP;
          if (follower.version != snapshot.version()) {
            follower.version = snapshot.version();
            tell(follower, first, afterwards);
          }
          pass(follower, since, afterwards);
          afterwards.add(() -> follower.started.complete(null));
        } else if (follower.started.isDone() && isOutage(failure)) {
          follower.stage = WANTS_SNAPSHOT;
        } else if (follower.started.isDone() && follower.version > 0 && isMissing(failure)) {
          follower.stage = IN_STEP; // deleted after the gap, so that event is on its way
        } else {
          afterwards.add(() -> follower.fail(failure));
        }
      }
      recent.clear();
      recentBytes = 0;
      asking = false;
    }
    afterwards.forEach(Runnable::run);
    serve();
  }

  private static boolean isOutage(Throwable failure) {
    return Failures.has(failure, NoReplyException.class)
        || Failures.has(failure, NotSentException.class);
  }

  private static boolean isMissing(Throwable failure) {
    return Failures.has(failure, JobFailedException.NotFound.class);
  }

  void take(List<KeyEvent> events) {
    var afterwards = new ArrayList<Runnable>();
    synchronized (this) {
      if (asking) {
        events.forEach(this::remember);
      }
      for (Follower follower : followers) {
        if (snapshots == null) {
          tell(follower, events, afterwards);
        } else if (follower.stage == IN_STEP || follower.started.isDone()) {
          pass(follower, events, afterwards);
        }
      }
    }
    afterwards.forEach(Runnable::run);
  }

  private void remember(KeyEvent event) {
    while (recentBytes > MOST_RECENT_BYTES) {
      recentBytes -= recent.removeFirst().json().length;
    }
    recent.add(event);
    recentBytes += event.json().length;
  }

  /** Passes on the events that the follower lacks. After a gap, only a create or a delete helps. */
  private void pass(Follower follower, List<KeyEvent> events, List<Runnable> afterwards) {
    var due = new ArrayList<KeyEvent>(events.size());
    for (KeyEvent event : events) {
      if (event.previous() > follower.version) {
        follower.stage = follower.stage == IN_STEP ? WANTS_SNAPSHOT : follower.stage;
      } else if (event.version() > follower.version) {
        follower.stage = IN_STEP;
        follower.version = event.version();
        due.add(event);
      }
    }
    if (!due.isEmpty()) {
      tell(follower, due.size() == events.size() ? events : due, afterwards);
    }
    if (follower.stage == WANTS_SNAPSHOT) {
      afterwards.add(this::serve);
    }
  }

  private static void tell(Follower follower, List<KeyEvent> events, List<Runnable> afterwards) {
    try {
      follower.listener.accept(events);
    } catch (RuntimeException failure) {
      afterwards.add(() -> follower.fail(failure));
    }
  }

  /** The reader has lost its place, so events may be missing with no later one to show it. */
  void startOver() {
    synchronized (this) {
      for (Follower follower : followers) {
        follower.stage = WANTS_SNAPSHOT;
        follower.version = 0;
      }
    }
    serve();
  }

  void fail(Throwable cause) {
    followers.forEach(it -> it.fail(cause));
  }

  private List<Follower> at(Follower.Stage stage) {
    return followers.stream().filter(it -> it.stage == stage).toList();
  }
}
