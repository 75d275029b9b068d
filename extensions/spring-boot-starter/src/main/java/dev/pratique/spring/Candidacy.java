package dev.pratique.spring;

import static java.util.Objects.requireNonNull;

import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.LeaderElection;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.kubernetes.Reconcilers;
import dev.pratique.kubernetes.WebhookRegistration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Stands for leader, who registers the webhooks and does the background work. In the last phase it
 * starts after the web server listens, and stops before the server drains.
 */
final class Candidacy implements SmartLifecycle {
  private final LeaderElection.Builder candidate;
  private volatile @Nullable LeaderElection election;

  Candidacy(
      PratiqueProperties properties,
      Cluster cluster,
      PolicyWatcher policies,
      Exclusions exclusions,
      Reconcilers reconcilers) {
    String namespace = WebhookConfiguration.ownNamespace(properties);
    WebhookRegistration registration = registration(properties, namespace);
    this.candidate =
        LeaderElection.builder(cluster, namespace)
            .leaseName(properties.registration().name())
            .job(() -> registration.start(cluster, policies, exclusions))
            .job(reconcilers::start);
  }

  /** Refuses to register an address where nobody answers, which would block what policies match. */
  static void checkReachable(PratiqueProperties properties, String contextPath) {
    if (!properties.webhook().enabled()) {
      throw new IllegalArgumentException("pratique.registration needs pratique.webhook.enabled");
    }
    boolean isAtRoot = properties.webhook().path().isEmpty() && contextPath.length() <= 1;
    if (properties.registration().url() == null && !isAtRoot) {
      throw new IllegalArgumentException(
          "a Service is called at its root: unset pratique.webhook.path and server.servlet.context-path, or register by pratique.registration.url");
    }
  }

  private static WebhookRegistration registration(PratiqueProperties properties, String namespace) {
    PratiqueProperties.Registration settings = properties.registration();
    WebhookRegistration registration =
        (settings.url() != null
                ? WebhookRegistration.atUrl(settings.url())
                : WebhookRegistration.atService(
                    namespace, requireNonNull(settings.service()), settings.port()))
            .withName(settings.name());
    Path caBundle = settings.caBundle();
    if (caBundle == null) {
      return registration;
    }
    if (!read(caBundle).contains("BEGIN CERTIFICATE")) {
      throw new IllegalArgumentException(
          "pratique.registration.ca-bundle: " + caBundle + " holds no PEM certificate");
    }
    return registration.withCaBundle(() -> read(caBundle));
  }

  private static String read(Path caBundle) {
    try {
      return Files.readString(caBundle);
    } catch (IOException e) {
      throw new UncheckedIOException("pratique.registration.ca-bundle cannot be read", e);
    }
  }

  @Override
  public void start() {
    election = candidate.start();
  }

  @Override
  public void stop() {
    LeaderElection standing = election;
    election = null;
    if (standing != null) {
      standing.close();
    }
  }

  @Override
  public boolean isRunning() {
    return election != null;
  }
}
