package dev.pratique.cli.input;

import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.cli.output.CommandException;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.spi.DataSources;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The cluster of {@code --cluster}. No other class loads the Kubernetes client. */
public final class LiveCluster implements AutoCloseable {
  private final KubernetesClient client;
  private final Cluster cluster;
  private final String namespace;
  private final boolean onlyClusterWide;

  /** A null kubeconfig or context is the one that {@code kubectl} would use. */
  public LiveCluster(
      @Nullable Path kubeconfig,
      @Nullable String context,
      String namespace,
      boolean onlyClusterWide) {
    this.client = new KubernetesClientBuilder().withConfig(settings(kubeconfig, context)).build();
    this.cluster = Cluster.open(client);
    this.namespace = namespace;
    this.onlyClusterWide = onlyClusterWide;
  }

  private static Config settings(@Nullable Path kubeconfig, @Nullable String context) {
    if (kubeconfig != null && !Files.isRegularFile(kubeconfig)) {
      throw new CommandException("--kubeconfig " + kubeconfig + ": there is no such file");
    }
    Config settings;
    try {
      // The client takes a file together with a context only through this property.
      if (kubeconfig != null) {
        System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
      }
      settings = Config.autoConfigure(context);
    } catch (RuntimeException e) {
      // The parser's message quotes the file, which holds credentials.
      throw new CommandException("the kubeconfig is malformed; see `kubectl config view`");
    }
    // Left alone, the client would go on with another context, or with the address that Pods use.
    String found =
        settings.getCurrentContext() == null ? null : settings.getCurrentContext().getName();
    if (context != null && !context.equals(found)) {
      throw new CommandException("the kubeconfig has no context `" + context + "`");
    }
    if (found == null && (kubeconfig != null || System.getenv("KUBERNETES_SERVICE_HOST") == null)) {
      throw new CommandException(
          "--cluster needs a kubeconfig with a current context, or --context");
    }
    return settings;
  }

  public DataSources sources() {
    return cluster;
  }

  /** Returns the resources that policies may match; if there are names, only those of them. */
  public Manifests resources(PolicySet policies, List<String> names) {
    Manifests all =
        cluster.resourcesFor(
            policies, namespace, kind -> !(onlyClusterWide && kind.isNamespaced()));
    if (names.isEmpty()) {
      return all;
    }
    return (limits, documents, problems) -> {
      Set<String> absent = new TreeSet<>(names);
      all.filter(
              resource -> {
                String name = resource.tree().at("/metadata/name").asText();
                absent.remove(name);
                return names.contains(name);
              })
          .read(limits, documents, problems);
      if (!absent.isEmpty()) {
        throw new CommandException(
            "with --cluster, --resource gives names, but no resource of the policies' kinds is named "
                + String.join(", ", absent));
      }
    };
  }

  @Override
  public void close() {
    cluster.close();
    client.close();
  }
}
