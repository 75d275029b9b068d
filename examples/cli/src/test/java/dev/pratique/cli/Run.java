package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pratique.cli.command.Commands;
import dev.pratique.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;

/** One run of the command line, in this process. */
record Run(int exitCode, String out, String err) {
  static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  static Run of(Object... arguments) {
    return withInput("", arguments);
  }

  static Run withInput(String input, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        Terminal.of(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false);
    int exitCode =
        Commands.run(
            terminal, Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
    return new Run(
        exitCode,
        out.toString(UTF_8).replace("\r\n", "\n"),
        err.toString(UTF_8).replace("\r\n", "\n"));
  }

  /** Returns standard output, which has to be one JSON value and nothing else. */
  JsonNode json() {
    try {
      return JSON.readTree(out);
    } catch (IOException e) {
      throw new AssertionError("not JSON: " + this, e);
    }
  }
}
