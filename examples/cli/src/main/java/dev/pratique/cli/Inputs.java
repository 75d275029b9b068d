package dev.pratique.cli;

import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Request;
import dev.pratique.cli.report.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Opens what the arguments of one command name, and prints and remembers what is wrong with it. */
final class Inputs {
  static final String STANDARD_INPUT = "-";

  private final Terminal terminal;
  private final List<Diagnostic> errors = new ArrayList<>();
  private int warnings;
  private boolean isStandardInputTaken;

  Inputs(Terminal terminal) {
    this.terminal = terminal;
  }

  static Path path(String argument) {
    if (argument.startsWith("https://") || argument.startsWith("http://")) {
      throw new CommandException(argument + ": URLs are not supported; download or clone it first");
    }
    if (argument.isEmpty()) {
      throw new CommandException("a path is empty; is a variable of the shell not set?");
    }
    try {
      return Path.of(argument);
    } catch (InvalidPathException e) {
      throw new CommandException(
          argument + ": " + e.getReason() + "; a name beyond ASCII needs a UTF-8 locale");
    }
  }

  Manifests open(String argument) {
    if (!argument.equals(STANDARD_INPUT)) {
      return Manifests.of(path(argument));
    }
    return Manifests.stream("<stdin>", standardInput());
  }

  /** Returns a whole file, or as much of it as shows that it is over the limit. */
  byte[] bytes(String argument) {
    try (InputStream in =
        argument.equals(STANDARD_INPUT) ? standardInput() : Files.newInputStream(path(argument))) {
      return in.readNBytes(Limits.defaults().documentSize() + 1);
    } catch (NoSuchFileException e) {
      throw new CommandException(argument + ": there is no such file");
    } catch (IOException e) {
      throw new CommandException(argument + " cannot be read: " + e.getMessage());
    }
  }

  private InputStream standardInput() {
    if (isStandardInputTaken) {
      throw new CommandException("standard input (`-`) can be read only once");
    }
    isStandardInputTaken = true;
    return terminal.in();
  }

  Manifests open(List<String> arguments) {
    List<Manifests> sources = new ArrayList<>();
    for (String argument : arguments) {
      sources.add(open(argument));
    }
    return new Joined(sources);
  }

  /** Opens payloads. A file is one document, even if it looks like a list of resources. */
  Manifests openPayloads(List<String> arguments) {
    List<Manifests> sources = new ArrayList<>();
    for (String argument : arguments) {
      sources.add(
          Files.isRegularFile(path(argument)) ? payloadFile(path(argument)) : open(argument));
    }
    return new Joined(sources);
  }

  private static Manifests payloadFile(Path file) {
    return (limits, documents, problems) -> {
      Request payload;
      try {
        payload = Request.payload(file);
      } catch (InvalidInputException notOneDocument) {
        Manifests.of(file).read(limits, documents, problems);
        return;
      }
      payload.manifest().ifPresent(documents);
    };
  }

  void report(Diagnostic problem) {
    terminal.err().println(Printable.line(problem.toString()));
    if (problem.isError()) {
      errors.add(problem);
    } else {
      warnings++;
    }
  }

  void note(String text) {
    terminal.err().println("note: " + Printable.line(text));
  }

  List<Diagnostic> errors() {
    return errors;
  }

  int warnings() {
    return warnings;
  }

  private record Joined(List<Manifests> sources) implements Manifests {
    @Override
    public void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
      for (Manifests source : sources) {
        source.read(limits, documents, problems);
      }
    }

    @Override
    public void split(Limits limits, Consumer<Manifests> parts) {
      for (Manifests source : sources) {
        source.split(limits, parts);
      }
    }
  }
}
