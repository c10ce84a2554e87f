package dev.puzzleq.gateway;

import static dev.puzzleq.gateway.FakeJobs.ROLLED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.gateway.server.CallerEndPoint;
import dev.puzzleq.gateway.server.WebServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Test;

class ResponderTest {
  private static final long IDLE_MILLIS = 2000;

  @Test
  void theWaitForAReplyDoesNotCountAgainstItsWrite() throws Exception {
    var responder = new Responder(new Transfers(1 << 20));
    var written = new Callback.Completable();
    Request.Handler late =
        (request, response, done) -> {
          IdleTimeout idle = CallerEndPoint.of(request);
          request.addHttpStreamWrapper(stream -> checkingAtEachWrite(idle, stream));
          Awaitility.await()
              .atMost(Duration.ofMinutes(2))
              .until(() -> idle.getIdleFor() > IDLE_MILLIS);
          responder.send(response, 200, ROLLED.getBytes(UTF_8), Callback.combine(written, done));
          return true;
        };
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    try (var server =
            WebServer.listen(address, new Handler.Wrapper(), late, responder::explainJettyError);
        var call = new Wire(server.port())) {
      assertThat(call.send(Rig.head("GET /")).read().body()).isEqualTo(ROLLED);
      assertThat(written).succeedsWithin(Duration.ofMinutes(2));
    }
  }

  /** Shortening the timeout, as a drain does, makes Jetty check it before the first byte is out. */
  private static HttpStream checkingAtEachWrite(IdleTimeout idle, HttpStream stream) {
    return new HttpStream.Wrapper(stream) {
      @Override
      public void send(
          MetaData.Request request,
          MetaData.Response response,
          boolean last,
          ByteBuffer content,
          Callback sent) {
        idle.setIdleTimeout(IDLE_MILLIS);
        super.send(request, response, last, content, sent);
      }
    };
  }
}
