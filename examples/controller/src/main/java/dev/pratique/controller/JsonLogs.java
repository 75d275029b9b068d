package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Locale;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Writes each log entry as one JSON object on a line. */
final class JsonLogs extends Formatter {
  static void install() throws IOException {
    for (Handler handler : Logger.getLogger("").getHandlers()) {
      handler.setEncoding(UTF_8.name());
      handler.setFormatter(new JsonLogs());
    }
  }

  @Override
  public String format(LogRecord entry) {
    String level = entry.getLevel().getName().replace("SEVERE", "ERROR");
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", entry.getInstant().toString())
            .put("level", level.toLowerCase(Locale.ROOT))
            .put("logger", entry.getLoggerName())
            .put("message", formatMessage(entry));
    if (entry.getThrown() != null) {
      StringWriter trace = new StringWriter();
      entry.getThrown().printStackTrace(new PrintWriter(trace));
      line.put("error", trace.toString());
    }
    return line + "\n";
  }
}
