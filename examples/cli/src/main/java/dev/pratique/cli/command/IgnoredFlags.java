package dev.pratique.cli.command;

import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/**
 * The flags of {@code kyverno apply} that Pratique refuses, and those that have nothing to change.
 */
final class IgnoredFlags {
  @Option(
      names = {"-c", "--cluster", "--cluster-wide-resources"},
      hidden = true)
  private boolean cluster;

  @Option(
      names = {"--kubeconfig", "--context", "-n", "--namespace", "--batch-size", "--concurrent"},
      hidden = true)
  private List<String> clusterSettings = new ArrayList<>();

  @Option(
      names = {"-b", "--git-branch", "--username", "--password"},
      hidden = true)
  private List<String> git = new ArrayList<>();

  @Option(names = "--generate-exceptions", hidden = true)
  private boolean generateExceptions;

  @SuppressWarnings("UnusedVariable")
  @Option(
      names = {
        "--continue-on-error",
        "--continue-on-fail",
        "--remove-color",
        "--show-performance",
        "--exceptions-within-policies"
      },
      hidden = true)
  private boolean needless;

  @SuppressWarnings("UnusedVariable")
  @Option(
      names = {"-v", "--v", "--generated-exception-ttl"},
      hidden = true)
  private List<String> needlessSettings = new ArrayList<>();

  void check(Inputs inputs) {
    if (cluster) {
      throw new CommandException(
          "--cluster is not supported; use `kubectl get KIND -A -o yaml | pratique apply POLICY --resource -`");
    }
    if (!git.isEmpty()) {
      throw new CommandException(
          "--git-branch, --username and --password are not supported; clone the repository first");
    }
    if (generateExceptions) {
      throw new CommandException("--generate-exceptions is not supported");
    }
    if (!clusterSettings.isEmpty()) {
      inputs.note(
          "--kubeconfig, --context, --namespace, --batch-size and --concurrent have no effect: no cluster is read");
    }
  }
}
