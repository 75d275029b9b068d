package dev.pratique.controller;

import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line. */
@Command(
    name = "pratique-controller",
    description = "Enforces Kyverno policies in a cluster.",
    sortOptions = false,
    showDefaultValues = true)
final class Options {
  enum LogFormat {
    TEXT,
    JSON
  }

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Without it: $KUBECONFIG, or the Pod's service account.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--namespace",
      paramLabel = "NS",
      description = "Where the controller keeps its state. No policy applies there.")
  String namespace = "pratique";

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Serves webhooks, health and metrics over TLS.")
  String listen = "0.0.0.0:9443";

  @Option(
      names = "--health-listen",
      paramLabel = "HOST:PORT",
      description = "Also serves health and metrics over HTTP, from the start.")
  @Nullable String healthListen;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Where the API server calls, in place of a Service.")
  @Nullable URI url;

  @Option(
      names = "--service",
      paramLabel = "NAME",
      description = "The Service that the API server calls on port 443.")
  String service = "pratique";

  @Option(
      names = "--webhook-owner",
      paramLabel = "ROLE",
      description = "A ClusterRole whose deletion also deletes the webhook configurations.")
  @Nullable String webhookOwner;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description =
          "A PEM chain, reloaded on change. Without it the replicas share one of their own.")
  @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its PEM key.")
  @Nullable Path key;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "What the API server is to trust. Without it: the chain.")
  @Nullable Path authority;

  @Option(
      names = "--policies",
      paramLabel = "DIR",
      description = "Reads policies from a folder, not from the cluster.")
  @Nullable Path policies;

  @Option(
      names = "--exclude-namespace",
      paramLabel = "NS",
      description = "A further namespace that no webhook covers.")
  List<String> excludedNamespaces = new ArrayList<>();

  @Option(
      names = "--resource-filters",
      paramLabel = "FILTERS",
      description = "Replaces the default filters: [Event,*,*] [*,dev,*].")
  @Nullable String resourceFilters;

  @Option(
      names = "--exception-namespace",
      paramLabel = "NS",
      description = "A further namespace whose PolicyExceptions reach all others; * for every one.")
  List<String> exceptionNamespaces = new ArrayList<>();

  @Option(
      names = "--config-map",
      paramLabel = "NAME",
      description = "Kyverno's configuration, in the controller's namespace. It need not exist.")
  String configMap = "kyverno";

  @Option(
      names = "--native-policies",
      arity = "1",
      paramLabel = "BOOL",
      description = "Generates Kubernetes' own admission policies for policies that ask for them.")
  boolean nativePolicies = true;

  @Option(
      names = "--allow-url",
      paramLabel = "PREFIX",
      description = "A service that cluster-wide policies may call.")
  List<String> allowedUrls = new ArrayList<>();

  @Option(
      names = "--allow-query-url",
      paramLabel = "PREFIX",
      description =
          "A service whose POSTs change nothing, and so are also sent in dry runs and scans.")
  List<String> queryUrls = new ArrayList<>();

  @Option(
      names = "--allow-url-in-namespaces",
      description = "Lets namespaced policies send GET requests to the allowed services too.")
  boolean urlsInNamespaces;

  @Mixin LimitOptions limits = new LimitOptions();

  @Mixin ImageOptions images = new ImageOptions();

  @Option(
      names = "--max-requests",
      paramLabel = "N",
      description = "How many requests are evaluated at once.")
  int maxRequests = 128;

  @Option(names = "--max-body-bytes", paramLabel = "N", description = "The largest request.")
  int maxBodyBytes = 8 << 20;

  @Option(
      names = "--resync-seconds",
      paramLabel = "N",
      description = "How often everything is scanned and synchronized.")
  int resyncSeconds = 3600;

  @Option(
      names = "--lease-seconds",
      paramLabel = "N",
      description = "How long background work rests after the leader dies.")
  int leaseSeconds = 15;

  @Option(
      names = "--drain-seconds",
      paramLabel = "N",
      description = "How long calls are still taken after SIGTERM.")
  int drainSeconds = 5;

  @Option(
      names = "--warm-up-seconds",
      paramLabel = "N",
      description = "How long the controller sends sample reviews to itself before it is ready.")
  int warmUpSeconds = 3;

  @Option(names = "--log-format", paramLabel = "FORMAT", description = "text or json.")
  LogFormat logFormat = LogFormat.TEXT;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  /** Returns the name that the API server expects in the certificate. */
  String host() {
    return url == null
        ? service + "." + namespace + ".svc"
        : url.getHost().replaceAll("[\\[\\]]", "");
  }

  static InetSocketAddress address(String hostAndPort) {
    int colon = hostAndPort.lastIndexOf(':');
    String port = hostAndPort.substring(colon + 1);
    if (colon < 0 || !port.matches("\\d{1,5}")) {
      throw new IllegalArgumentException("`" + hostAndPort + "` is not HOST:PORT");
    }
    return colon == 0
        ? new InetSocketAddress(Integer.parseInt(port))
        : new InetSocketAddress(hostAndPort.substring(0, colon), Integer.parseInt(port));
  }
}
