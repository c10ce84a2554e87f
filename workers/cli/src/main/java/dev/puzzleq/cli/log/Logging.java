package dev.puzzleq.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;

/**
 * Sets up Logback, which finds this class through ServiceLoader. Without {@code --verbose} the
 * Kafka clients' logs are off, because puzzleq reports their failures in its own words.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  private static volatile boolean serving;
  private static volatile boolean json;

  /** Turns on INFO lines, for a command that runs until stopped. Call before anything logs. */
  public static void serve(boolean asJson) {
    serving = true;
    json = asJson;
  }

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    boolean verbose = Boolean.getBoolean(Trace.VERBOSE);
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setLayout(new LogLine(json, verbose));
    encoder.setCharset(UTF_8);
    var appender = new ConsoleAppender<ILoggingEvent>();
    appender.setContext(context);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(verbose ? Level.INFO : Level.ERROR);
    context
        .getLogger("dev.puzzleq")
        .setLevel(verbose ? Level.DEBUG : serving ? Level.INFO : Level.WARN);
    if (!verbose) {
      context.getLogger("org.apache.kafka.clients").setLevel(Level.OFF);
    }
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }
}
