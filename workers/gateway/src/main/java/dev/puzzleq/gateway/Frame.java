package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.puzzleq.client.KeyEvent;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;

/**
 * Events in the form of server-sent events. The streams that have yet to write a frame share it, so
 * it counts once against the memory that waits on callers.
 */
final class Frame implements Transfers.Transfer {
  final byte[] bytes;

  private final Transfers transfers;
  private final Consumer<Frame> onGiveUp;
  private int holders;

  /** With no events it is a comment. */
  Frame(List<KeyEvent> events, Transfers transfers, Consumer<Frame> onGiveUp) {
    var text = new ByteArrayOutputStream();
    for (KeyEvent event : events) {
      text.writeBytes(("id: " + event.version() + "\ndata: ").getBytes(US_ASCII));
      text.writeBytes(onOneLine(event.json()));
      text.writeBytes("\n\n".getBytes(US_ASCII));
    }
    this.bytes = events.isEmpty() ? ":\n\n".getBytes(US_ASCII) : text.toByteArray();
    this.transfers = transfers;
    this.onGiveUp = onGiveUp;
  }

  /** In JSON a line's end can only be spacing. Here it would end the event. */
  private static byte[] onOneLine(byte[] json) {
    byte[] line = json.clone();
    for (int i = 0; i < line.length; i++) {
      line[i] = line[i] == '\n' || line[i] == '\r' ? (byte) ' ' : line[i];
    }
    return line;
  }

  synchronized void hold() {
    if (holders++ == 0) {
      transfers.hold(this, bytes.length);
    }
  }

  synchronized void release() {
    if (--holders == 0) {
      transfers.release(this);
    }
  }

  @Override
  public void giveUp() {
    onGiveUp.accept(this);
  }
}
