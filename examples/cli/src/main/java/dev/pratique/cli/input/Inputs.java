package dev.pratique.cli.input;

import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Request;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.input.RemoteFiles;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.report.DiagnosticText;
import dev.pratique.offline.report.Printable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Opens what the arguments of one command name, and prints and remembers what is wrong with it. */
public final class Inputs {
  public static final String STANDARD_INPUT = "-";

  private final Terminal terminal;
  private final Limits limits;
  private final List<Diagnostic> errors = new ArrayList<>();
  private RemoteFiles remote = RemoteFiles.anonymous();
  private int warnings;
  private boolean isStandardInputTaken;

  public Inputs(Terminal terminal, Limits limits) {
    this.terminal = terminal;
    this.limits = limits;
  }

  public Limits limits() {
    return limits;
  }

  public static Path path(String argument) {
    if (RemoteFiles.isUrl(argument)) {
      throw new CommandException("this takes a path, and not a URL; download the file first");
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

  /** Sets how the URLs that are opened from now on are fetched. */
  public void fetchWith(RemoteFiles settings) {
    remote = settings;
  }

  /** Opens policies, which unlike other inputs may also be in a Git repository. */
  public Manifests openPolicies(List<String> arguments) {
    return joined(
        arguments.stream()
            .map(argument -> RemoteFiles.isUrl(argument) ? remote.open(argument) : open(argument))
            .toList());
  }

  public Manifests open(String argument) {
    if (RemoteFiles.isUrl(argument)) {
      return RemoteFiles.download(argument);
    }
    if (!argument.equals(STANDARD_INPUT)) {
      return Manifests.of(path(argument));
    }
    return Manifests.stream("<stdin>", standardInput());
  }

  /** Returns a whole file, or as much of it as shows that it is over the limit. */
  public byte[] bytes(String argument) {
    try (InputStream in =
        argument.equals(STANDARD_INPUT) ? standardInput() : Files.newInputStream(path(argument))) {
      return in.readNBytes(Math.min(limits.documentSize(), Integer.MAX_VALUE - 1) + 1);
    } catch (NoSuchFileException e) {
      throw new CommandException(argument + ": there is no such file");
    } catch (IOException e) {
      throw new CommandException(argument + " cannot be read: " + e.getMessage());
    }
  }

  /** Returns the documents in the result of {@link #bytes}, or throws what is wrong with them. */
  public List<Manifest> read(String name, byte[] text) {
    List<Manifest> documents = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    Manifests.stream(name, new ByteArrayInputStream(text))
        .read(limits, documents::add, problems::add);
    if (problems.stream().anyMatch(Diagnostic::isError)) {
      throw new InvalidInputException(problems);
    }
    return documents;
  }

  private InputStream standardInput() {
    if (isStandardInputTaken) {
      throw new CommandException("standard input (`-`) can be read only once");
    }
    isStandardInputTaken = true;
    return terminal.in();
  }

  public Manifests open(List<String> arguments) {
    List<Manifests> sources = new ArrayList<>();
    for (String argument : arguments) {
      sources.add(open(argument));
    }
    return joined(sources);
  }

  /** Starts on resources, which unlike other inputs are read more than once. */
  public ResourceFiles.Builder resources(List<String> arguments) {
    ResourceFiles.Builder files = ResourceFiles.builder();
    for (String argument : arguments) {
      if (argument.equals(STANDARD_INPUT)) {
        files.add("<stdin>", standardInput());
      } else if (RemoteFiles.isUrl(argument)) {
        files.add(RemoteFiles.download(argument));
      } else {
        files.add(path(argument));
      }
    }
    return files;
  }

  /** Opens payloads. A file is one document, even if it looks like a list of resources. */
  public Manifests openPayloads(List<String> arguments) {
    List<Manifests> sources = new ArrayList<>();
    for (String argument : arguments) {
      sources.add(
          !RemoteFiles.isUrl(argument) && Files.isRegularFile(path(argument))
              ? payloadFile(path(argument))
              : open(argument));
    }
    return joined(sources);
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

  public void report(Diagnostic problem) {
    terminal.err().println(DiagnosticText.of(problem));
    if (problem.isError()) {
      errors.add(problem);
    } else {
      warnings++;
    }
  }

  public void note(String text) {
    terminal.err().println("note: " + Printable.line(text));
  }

  public List<Diagnostic> errors() {
    return errors;
  }

  public int warnings() {
    return warnings;
  }

  private static Manifests joined(List<Manifests> sources) {
    return (limits, documents, problems) ->
        sources.forEach(source -> source.read(limits, documents, problems));
  }
}
