package dev.pratique.controller;

import dev.pratique.Deadline;
import dev.pratique.PolicyEngine;
import dev.pratique.image.tuf.TufRoots;
import dev.pratique.kubernetes.AdmissionEndpoint;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.LeaderElection;
import dev.pratique.kubernetes.LiveConfiguration;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.kubernetes.Reconcilers;
import dev.pratique.kubernetes.WebhookRegistration;
import dev.pratique.source.HttpCalls;
import dev.pratique.spi.HostResolver;
import dev.pratique.spi.Lookup;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Puts the library's parts together, and starts and stops them in the order that loses no call. */
final class Controller {
  private static final Logger LOG = System.getLogger(Controller.class.getName());

  private final Options options;
  private final ResultCounts results = new ResultCounts(1_000);
  private final KubernetesClient client;
  private final Cluster cluster;
  private final LiveConfiguration configuration;
  private final Exclusions exclusions;
  private final PolicyWatcher policies;
  private final Reconcilers reconcilers;
  private final Certificates certificates;
  private final LeaderElection.Builder candidate;
  private final WebServer server;
  private volatile @Nullable LeaderElection election;

  Controller(Options options) {
    this.options = options;
    WebhookRegistration address = registration(options);
    client = client(options);
    certificates = Certificates.of(options, client);
    WebhookRegistration registration =
        address.withCaBundle(() -> certificates.current().authority());
    cluster = Cluster.open(client);
    configuration = LiveConfiguration.watch(cluster, options.namespace, options.configMap);
    exclusions = exclusions(options).following(configuration);
    List<String> exceptionNamespaces = new ArrayList<>(options.exceptionNamespaces);
    exceptionNamespaces.add(options.namespace);
    TufRoots tuf = options.images.tuf();
    PolicyEngine engine = engine(options, cluster, tuf);
    policies =
        options.policies == null
            ? PolicyWatcher.ofCluster(cluster, engine, exceptionNamespaces)
            : PolicyWatcher.ofFolder(options.policies, engine);
    reconcilers =
        Reconcilers.builder(cluster, policies, exclusions)
            .resync(Duration.ofSeconds(options.resyncSeconds))
            .build();
    AdmissionEndpoint endpoint =
        AdmissionEndpoint.builder(policies, exclusions)
            .reconcilers(reconcilers)
            .maxConcurrentRequests(options.maxRequests)
            .maxBodySize(options.maxBodyBytes)
            .build();
    candidate =
        LeaderElection.builder(cluster, options.namespace)
            .leaseDuration(Duration.ofSeconds(options.leaseSeconds))
            .job(() -> registration.start(cluster, policies, exclusions))
            .job(reconcilers::start);
    Metrics metrics = new Metrics(policies, results, () -> election != null && election.isLeader());
    metrics.follow(tuf);
    server =
        new WebServer(
            WebServer.Webhooks.of(endpoint),
            this::isLoaded,
            metrics,
            options.maxRequests,
            options.maxBodyBytes);
  }

  /** Policies from a folder are served with no API server, and so without its ConfigMap. */
  private boolean isLoaded() {
    return policies.isLoaded() && (options.policies != null || configuration.isLoaded());
  }

  void start() throws Exception {
    server.start();
    if (options.healthListen != null) {
      server.listen(Options.address(options.healthListen));
    }
    InetSocketAddress address = Options.address(options.listen);
    certificates.follow(server::present);
    // A balancer that does not ask for readiness should not find an open port too early.
    policies.awaitLoaded(Duration.ofSeconds(20));
    WarmUp.run(policies, certificates.current(), Duration.ofSeconds(options.warmUpSeconds));
    server.listenWithTls(address);
    election = candidate.start();
    LOG.log(Level.INFO, "listening on {0}", options.listen);
  }

  void stop() {
    LeaderElection standing = election;
    if (standing != null) {
      LOG.log(Level.INFO, "draining");
      server.turnUnready();
      Deadline drained = Deadline.after(Duration.ofSeconds(options.drainSeconds));
      standing.close();
      server.stop(drained.remaining());
      reconcilers.close();
      LOG.log(Level.INFO, "stopped");
    }
  }

  private static KubernetesClient client(Options options) {
    if (options.kubeconfig != null && !Files.isRegularFile(options.kubeconfig)) {
      throw new IllegalArgumentException(options.kubeconfig + ": no such file");
    }
    Config config =
        options.kubeconfig == null
            ? Config.autoConfigure(null)
            : Config.fromKubeconfig(options.kubeconfig.toFile());
    // Over HTTP/2 the JDK buffers up to 16 MiB of each reply that has not been read yet.
    config.setHttp2Disable(true);
    config.setRequestRetryBackoffLimit(4);
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  private static WebhookRegistration registration(Options options) {
    WebhookRegistration address =
        options.url == null
            ? WebhookRegistration.atService(options.namespace, options.service, 443)
            : WebhookRegistration.atUrl(options.url);
    return (options.webhookOwner == null ? address : address.withOwner(options.webhookOwner))
        .withNativePolicies(options.nativePolicies);
  }

  private static Exclusions exclusions(Options options) {
    Exclusions exclusions =
        Exclusions.forControllerIn(options.namespace).withNamespaces(options.excludedNamespaces);
    return options.resourceFilters == null
        ? exclusions
        : exclusions.withResourceFilters(options.resourceFilters);
  }

  private PolicyEngine engine(Options options, Cluster cluster, TufRoots tuf) {
    HttpCalls.Builder calls = HttpCalls.builder();
    options.allowedUrls.forEach(calls::allow);
    options.queryUrls.forEach(calls::allowQueries);
    return PolicyEngine.builder()
        .sources(cluster)
        // Every entry that exists is among the compiled documents.
        .globalContext((name, deadline) -> Lookup.absent())
        .serviceCalls(calls.build())
        .serviceCallsFromNamespaces(options.urlsInNamespaces)
        .limits(options.limits.toLimits())
        .defaultRegistry(configuration::defaultRegistry)
        .listener(results)
        .hostResolver(HostResolver.system())
        .extension(options.images.settings(options.namespace, tuf))
        .executor(Executors.newCachedThreadPool())
        .build();
  }
}
