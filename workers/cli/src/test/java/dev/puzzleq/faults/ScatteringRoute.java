package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Tail;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.RetriableException;

/**
 * One caller's plain Kafka clients. Each attempt takes the next request partition, so most are
 * forwarded, and a retry can reach the grid long before its first copy.
 */
final class ScatteringRoute implements RetryingCaller.Route {
  private final Rig rig;
  private final Duration timeout;
  private final Producer<byte[], byte[]> producer;
  private final String replyTopic;
  private final Tail replies;
  private int attempts;

  ScatteringRoute(Rig rig, String name, Duration timeout) {
    this.rig = rig;
    this.timeout = timeout;
    producer = rig.producer(Map.of());
    replyTopic = rig.createReplyTopic(name);
    replies = rig.newTail(replyTopic);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // a job that is not sent times out
  public Optional<Reply<byte[]>> call(String grid, String idempotencyKey, String json) {
    byte[] id = String.valueOf(++attempts).getBytes(UTF_8);
    var job = rig.change(attempts % 6, grid, idempotencyKey, json);
    job.headers().add(HeaderNames.CORRELATION_ID, id);
    job.headers().add(HeaderNames.REPLY_TOPIC, replyTopic.getBytes(UTF_8));
    long start = System.nanoTime();
    try {
      producer.send(job);
      while (System.nanoTime() - start < timeout.toNanos()) {
        for (var reply : replies.poll()) {
          if (Arrays.equals(Deployment.header(reply, HeaderNames.CORRELATION_ID), id)) {
            return Optional.of(new Reply<>(reply.value(), ReceiptsIT.isReplayed(reply)));
          }
        }
      }
    } catch (RetriableException brokerIsAway) {
      // The same to the caller as a timeout.
    }
    return Optional.empty();
  }
}
