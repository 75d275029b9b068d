package dev.pratique.offline.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Diagnostic;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Runs {@code helm} and {@code kustomize}. */
final class Renderer {
  /** A program could not be run, or refused its input. */
  static final class Failure extends Exception {
    private static final long serialVersionUID = 1L;

    private final String help;

    Failure(String message, String help) {
      super(message);
      this.help = help;
    }

    Diagnostic at(Path file) {
      return Problem.error(
          Code.UNREADABLE_FILE,
          Position.of(file.toString(), 0, 0),
          String.valueOf(getMessage()),
          help);
    }
  }

  private final List<String> helmArguments;
  private final List<String> kustomizeArguments;

  Renderer(List<String> helmArguments, List<String> kustomizeArguments) {
    this.helmArguments = List.copyOf(helmArguments);
    this.kustomizeArguments = List.copyOf(kustomizeArguments);
  }

  SavedStream helm(Path chart) throws Failure {
    // Without a namespace, Helm would take that of whoever's kubeconfig is at hand.
    List<String> command =
        new ArrayList<>(
            List.of("helm", "template", absolute(chart), "--include-crds", "--namespace=default"));
    command.addAll(helmArguments);
    return run(command, chart + " (rendered)");
  }

  SavedStream kustomize(Path folder) throws Failure {
    List<String> command =
        new ArrayList<>(
            isInstalled("kustomize") || !isInstalled("kubectl")
                ? List.of("kustomize", "build", absolute(folder))
                : List.of("kubectl", "kustomize", absolute(folder)));
    command.addAll(kustomizeArguments);
    return run(command, folder + " (rendered)");
  }

  // An absolute path cannot be taken for a flag, a URL or a chart of a repository.
  private static String absolute(Path folder) {
    return folder.toAbsolutePath().toString();
  }

  private static boolean isInstalled(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(
            folder ->
                new File(folder, program).canExecute()
                    || new File(folder, program + ".exe").canExecute());
  }

  private static SavedStream run(List<String> command, String name) throws Failure {
    String program = command.get(0);
    Process process;
    try {
      process = new ProcessBuilder(command).start();
    } catch (IOException e) {
      throw new Failure(
          "`" + program + "` is needed to render this, but cannot be started",
          "put `" + program + "` on the PATH, or exclude the folder");
    }
    FutureTask<byte[]> errors = new FutureTask<>(process.getErrorStream()::readAllBytes);
    ParallelReader.daemon(errors).start();
    try {
      process.getOutputStream().close();
      SavedStream output = new SavedStream(name, process.getInputStream());
      if (process.waitFor() == 0) {
        return output;
      }
      output.close();
      throw new Failure(
          "`" + program + "` failed: " + new String(errors.get(), UTF_8).strip().replace('\n', ' '),
          "run `" + String.join(" ", command) + "` to see more");
    } catch (IOException | ExecutionException e) {
      throw new Failure("the output of `" + program + "` cannot be read: " + e, "try again");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("`" + program + "` was interrupted", "try again");
    } finally {
      process.destroy();
    }
  }
}
