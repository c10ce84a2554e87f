package dev.puzzleq.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.LayoutBase;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.internal.Printable;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;

/** An event as one printable line, of text or of JSON, whatever its message holds. */
final class LogLine extends LayoutBase<ILoggingEvent> {
  private final boolean json;
  private final boolean traces;

  LogLine(boolean json, boolean traces) {
    this.json = json;
    this.traces = traces;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    Throwable failure =
        event.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null;
    String time = event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString();
    String message = event.getFormattedMessage() + (failure == null ? "" : ": " + failure);
    List<String> trace = failure != null && traces ? Trace.lines(failure) : List.of();
    if (!json) {
      String line =
          "%s %-5s [%s] %s".formatted(time, event.getLevel(), event.getThreadName(), message);
      return Printable.of(line)
          + "\n"
          + trace.stream().map(frame -> frame + "\n").collect(Collectors.joining());
    }
    Message fields =
        out -> {
          out.put("time", time)
              .put("level", event.getLevel().toString())
              .put("thread", event.getThreadName());
          out.put("logger", event.getLoggerName()).put("message", message);
          if (!trace.isEmpty()) {
            out.putList("trace", trace, JsonOut::add);
          }
        };
    return Printable.of(new String(JsonOut.bytes(fields), UTF_8)) + "\n";
  }
}
