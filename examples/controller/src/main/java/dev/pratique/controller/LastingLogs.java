package dev.pratique.controller;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps logging while the controller drains; the JDK's manager stops at the first signal. */
public final class LastingLogs extends LogManager {
  // The JDK holds loggers weakly, and would forget their levels.
  private final List<Logger> configured = new ArrayList<>();

  @Override
  public void reset() {}

  /** Turns down the libraries, unless the user has configured logging. */
  static void quieten() {
    if (System.getProperty("java.util.logging.config.file") == null
        && getLogManager() instanceof LastingLogs logs) {
      logs.limit("org.eclipse.jetty", Level.WARNING);
      // The extension reports a broken watch once, where the client would at every attempt.
      logs.limit("io.fabric8.kubernetes.client.informers", Level.SEVERE);
      logs.limit("io.fabric8.kubernetes.client.dsl", Level.SEVERE);
      logs.limit("io.fabric8.kubernetes.client.jdkhttp", Level.SEVERE);
      for (Handler handler : Logger.getLogger("").getHandlers()) {
        handler.setFilter(LastingLogs::shorten);
      }
    }
  }

  /** That the API server is away takes one line to say, not a stack trace. */
  private static boolean shorten(LogRecord entry) {
    if (entry.getThrown() != null
        && String.valueOf(entry.getLoggerName()).startsWith("io.fabric8")) {
      entry.setMessage(entry.getMessage() + ": " + entry.getThrown().getMessage());
      entry.setThrown(null);
    }
    return true;
  }

  private void limit(String name, Level level) {
    Logger logger = Logger.getLogger(name);
    logger.setLevel(level);
    configured.add(logger);
  }
}
