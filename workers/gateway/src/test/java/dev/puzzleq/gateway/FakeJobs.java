package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Following;
import dev.puzzleq.client.KeyEvent;
import dev.puzzleq.client.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Stands in for Kafka: it keeps each job until the test answers it. */
final class FakeJobs implements Jobs {
  static final String ROLLED =
      "{\"puzzle\":\"dice\",\"status\":\"ok\",\"result\":{\"x\":1,\"y\":0,\"dots\":3}}";

  static final class Job {
    final CompletableFuture<Reply<byte[]>> reply = new CompletableFuture<>();
    String puzzle;
    byte[] key;
    String request;
    Map<String, byte[]> headers;

    Job answer(String json) {
      reply.complete(new Reply<>(json.getBytes(UTF_8), false));
      return this;
    }
  }

  record Follower(
      String key,
      long version,
      Consumer<List<KeyEvent>> listener,
      CompletableFuture<Void> started,
      CompletableFuture<Void> ended)
      implements Following {
    void tell(long at, String json) {
      listener.accept(List.of(new KeyEvent(0, at, json.getBytes(UTF_8))));
    }

    @Override
    public void close() {
      ended.complete(null);
    }
  }

  final BlockingQueue<Job> sent = new LinkedBlockingQueue<>();
  final BlockingQueue<Follower> followers = new LinkedBlockingQueue<>();
  volatile boolean ready = true;
  volatile boolean closed;

  Job next() throws InterruptedException {
    Job job = sent.poll(2, MINUTES);
    assertThat(job).as("the next job").isNotNull();
    return job;
  }

  @Override
  public CompletableFuture<Reply<byte[]>> send(
      String puzzle, byte[] key, byte[] request, Map<String, byte[]> headers) {
    var job = new Job();
    job.puzzle = puzzle;
    job.key = key;
    job.request = new String(request, UTF_8);
    job.headers = headers;
    sent.add(job);
    return job.reply;
  }

  @Override
  public Following follow(
      String puzzle, byte[] key, long version, Consumer<List<KeyEvent>> listener) {
    var follower =
        new Follower(
            new String(key, UTF_8),
            version,
            listener,
            new CompletableFuture<>(),
            new CompletableFuture<>());
    followers.add(follower);
    return follower;
  }

  @Override
  public boolean isReady() {
    return ready;
  }

  @Override
  public void close() {
    closed = true;
  }
}
