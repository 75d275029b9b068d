package dev.pratique.kubernetes;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.policy.ClusterFeed;
import dev.pratique.kubernetes.internal.policy.Enforcement;
import dev.pratique.kubernetes.internal.policy.FixedFeed;
import dev.pratique.kubernetes.internal.policy.FolderFeed;
import dev.pratique.kubernetes.internal.policy.Policies;
import dev.pratique.kubernetes.internal.policy.PolicyGate;
import dev.pratique.kubernetes.internal.policy.StatusWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The policies and exceptions of a cluster or a folder, kept compiled while they change.
 *
 * <p>Each changed document is compiled once, on one background thread, and the set is then swapped
 * atomically. A broken document affects no other. Its previous version stays in force; if there is
 * none, its sound rules run, and a broken one is an error on what it matches. Thread-safe.
 */
public final class PolicyWatcher implements Running {
  private final PolicyEngine engine;
  private final Policies policies;
  private final Running feed;
  private final @Nullable Connection cluster;

  private PolicyWatcher(
      PolicyEngine engine, Policies policies, Running feed, @Nullable Connection cluster) {
    this.engine = engine;
    this.policies = policies;
    this.feed = feed;
    this.cluster = cluster;
  }

  /**
   * Watches Kyverno's custom resources of every kind, including those whose definitions are
   * installed later. This does not wait for the API server. Each PolicyException excuses only
   * requests in its own namespace.
   */
  public static PolicyWatcher ofCluster(Cluster cluster, PolicyEngine engine) {
    return ofCluster(cluster, engine, List.of());
  }

  /**
   * Does as {@link #ofCluster(Cluster, PolicyEngine)}, but the exceptions in some namespaces reach
   * the whole cluster. Name only namespaces in which no tenant can write.
   *
   * @param exceptionNamespaces names, or {@code *} for all
   * @throws IllegalArgumentException if one is neither
   */
  @Incubating
  public static PolicyWatcher ofCluster(
      Cluster cluster, PolicyEngine engine, Collection<String> exceptionNamespaces) {
    Set<String> trusted = Set.copyOf(exceptionNamespaces);
    trusted.stream()
        .filter(name -> !name.equals("*"))
        .forEach(name -> ResourceNames.requireDnsLabel("namespace", name));
    Policies policies =
        new Policies(engine, true, name -> trusted.contains("*") || trusted.contains(name));
    cluster.sources().mirrorLists(policies::isGlobalContext);
    ClusterFeed feed = new ClusterFeed(cluster.connection(), policies);
    return new PolicyWatcher(engine, policies, feed::close, cluster.connection());
  }

  /**
   * Watches the YAML and JSON files below a folder, hidden ones aside. A change takes effect within
   * about two seconds. At the start, the policies are not loaded until no file has an error.
   *
   * @throws IllegalArgumentException if there is no such folder
   */
  public static PolicyWatcher ofFolder(Path folder, PolicyEngine engine) {
    Policies policies = new Policies(engine, false);
    FolderFeed feed = new FolderFeed(folder, policies, Duration.ofSeconds(1));
    return new PolicyWatcher(engine, policies, feed::close, null);
  }

  /**
   * Holds documents that never change, such as those on the class path. They are loaded on return.
   *
   * @throws InvalidInputException if any has an error
   */
  @Incubating
  public static PolicyWatcher of(Manifests documents, PolicyEngine engine) {
    Policies policies = FixedFeed.load(documents, engine);
    return new PolicyWatcher(engine, policies, () -> {}, null);
  }

  /**
   * Returns the set in force, without waiting.
   *
   * @throws IllegalStateException until the policies are loaded, since a part of them would admit
   *     what the rest forbids
   */
  public PolicySet current() {
    if (!isLoaded()) {
      throw new IllegalStateException("the policies are not loaded yet");
    }
    return policies.current();
  }

  /** Returns whether all that was there at the start has been compiled. Readiness is this. */
  public boolean isLoaded() {
    return policies.isLoaded();
  }

  /** Returns the errors of each document that does not compile, by {@code Kind/namespace/name}. */
  public Map<String, List<Diagnostic>> refused() {
    return policies.refused();
  }

  /** Waits until the policies are loaded, and returns whether they were in time. */
  public boolean awaitLoaded(Duration timeout) {
    return policies.awaitLoaded(timeout);
  }

  /**
   * Writes each stored policy's Ready condition, with the diagnostics of a broken one. Run it on
   * one replica. It does nothing for a folder.
   */
  public Running writeStatus() {
    return writeStatus(Enforcement.BY_HOST);
  }

  Running writeStatus(Enforcement enforcement) {
    return cluster == null
        ? () -> {}
        : new StatusWriter(cluster, policies, enforcement, Clock.systemUTC())::close;
  }

  PolicyEngine engine() {
    return engine;
  }

  PolicyGate gate(Exclusions exclusions) {
    return new PolicyGate(
        engine, policies, cluster == null ? null : cluster.discovery(), exclusions::ofRequests);
  }

  Policies policies() {
    return policies;
  }

  /** Stops watching. The last set stays available. */
  @Override
  public void close() {
    feed.close();
  }
}
