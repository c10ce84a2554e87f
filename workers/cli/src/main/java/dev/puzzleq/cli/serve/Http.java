package dev.puzzleq.cli.serve;

import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.net.InetSocketAddress;

/** What the workers' and the gateway's HTTP ports share on the command line. */
final class Http {
  static final String LOOPBACK = "127.0.0.1";

  private Http() {}

  static InetSocketAddress address(String host, String portOption, int port) {
    return new InetSocketAddress(host, KafkaOptions.within(portOption, port, 0, 65_535));
  }

  static Exit cannotListen(InetSocketAddress address, IOException failure) {
    String where = address.getHostString() + " port " + address.getPort();
    return new Exit(Exit.USAGE, "cannot listen on " + where + ": " + failure.getMessage(), failure);
  }

  static String url(InetSocketAddress address, int port) {
    String host = address.getHostString();
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
