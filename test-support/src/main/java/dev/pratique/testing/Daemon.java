package dev.pratique.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server that a test runs, with its output in a log file. */
final class Daemon {
  private final String name;
  private final Path log;
  private final ProcessBuilder command;
  private volatile @Nullable Process process;

  Daemon(String program, Path folder, String... arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    words.add(0, Programs.find(program).toString());
    this.name = program;
    this.log = folder.resolve(program + ".log");
    this.command =
        new ProcessBuilder(words)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
  }

  void start() {
    try {
      process = command.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails with the end of the log if the server was started and has exited. */
  void checkAlive() {
    if (process != null && !process.isAlive()) {
      throw new IllegalStateException(name + " exited:\n" + endOfLog());
    }
  }

  String endOfLog() {
    try {
      String text = new String(Files.readAllBytes(log), UTF_8);
      return text.substring(Math.max(0, text.length() - 3000));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kills the server: the API server takes many seconds to stop of its own accord. */
  void stop() {
    Process running = process;
    process = null;
    if (running != null) {
      running.destroyForcibly().onExit().orTimeout(30, SECONDS).join();
    }
  }
}
