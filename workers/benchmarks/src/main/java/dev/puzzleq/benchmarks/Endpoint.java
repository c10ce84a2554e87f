package dev.puzzleq.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.apache.kafka.common.errors.InterruptException;

/** The HTTP port of a worker or gateway that a benchmark starts on loopback. */
record Endpoint(int port) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Endpoint onFreePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return new Endpoint(socket.getLocalPort());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The option that makes a worker or gateway listen here. */
  String option() {
    return "--http-port=" + port;
  }

  /** Returns the response's body. */
  String post(String path, String body) {
    try {
      return send(request(path).POST(HttpRequest.BodyPublishers.ofString(body))).body();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean answersOk(String path) {
    try {
      return send(request(path)).statusCode() == 200;
    } catch (IOException notListeningOrCutOff) {
      return false;
    }
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
