package dev.pratique.cli.command;

import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.input.LiveCluster;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that take the resources from a cluster. */
final class ClusterOptions {
  @Option(
      names = {"-c", "--cluster"},
      description = "Checks the resources of a cluster; --resource then gives their names.")
  private boolean isOn;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig for --cluster.")
  private @Nullable String kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", description = "The context in that kubeconfig.")
  private @Nullable String context;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Lists only this namespace of the cluster.")
  private String namespace = "";

  @Option(
      names = "--cluster-wide-resources",
      description = "Lists only the kinds that have no namespace.")
  private boolean onlyClusterWide;

  /** Returns null without {@code --cluster}. */
  @Nullable LiveCluster connect(Inputs inputs) {
    if (isOn) {
      return new LiveCluster(
          kubeconfig == null ? null : Inputs.path(kubeconfig), context, namespace, onlyClusterWide);
    }
    if (kubeconfig != null || context != null || !namespace.isEmpty() || onlyClusterWide) {
      inputs.note(
          "--kubeconfig, --context, --namespace and --cluster-wide-resources have no effect without --cluster");
    }
    return null;
  }

  List<String> paths() {
    return kubeconfig == null ? List.of() : List.of(kubeconfig);
  }

  boolean isOn() {
    return isOn;
  }
}
