package dev.puzzleq.runtime.loop;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** What the runtime logs on the test's own thread. */
final class Logged extends AppenderBase<ILoggingEvent>
    implements BeforeEachCallback, AfterEachCallback {
  final List<String> lines = new ArrayList<>();
  private final Logger runtime = (Logger) LoggerFactory.getLogger("dev.puzzleq.runtime");
  private Thread test;

  @Override
  public void beforeEach(ExtensionContext context) {
    test = Thread.currentThread();
    start();
    runtime.addAppender(this);
    runtime.setLevel(Level.INFO);
  }

  @Override
  protected void append(ILoggingEvent event) {
    if (Thread.currentThread().equals(test)) {
      lines.add(event.getFormattedMessage());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    runtime.detachAppender(this);
  }
}
