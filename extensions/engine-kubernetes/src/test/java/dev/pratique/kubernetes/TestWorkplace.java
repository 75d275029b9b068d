package dev.pratique.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.policy.FolderFeed;
import dev.pratique.kubernetes.internal.policy.Policies;
import dev.pratique.kubernetes.internal.source.ClusterSources;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/** A folder of policies and a {@link FakeApiServer}, for the reconcilers to work on. */
public final class TestWorkplace implements AutoCloseable {
  public final FakeApiServer server = new FakeApiServer();
  public final Connection connection = server.connect();
  public final Resources resources = connection.resources();
  public final Workplace place;
  private final WorkQueue housekeeping = new WorkQueue("test");
  private final Policies policies;
  private final FolderFeed feed;
  private final Path file;

  public TestWorkplace(Path folder) {
    ClusterSources sources = new ClusterSources(connection, housekeeping);
    policies = new Policies(PolicyEngine.builder().sources(sources).build(), false);
    file = folder.resolve("policies.yaml");
    feed = new FolderFeed(folder, policies, Duration.ofMillis(20));
    place =
        new Workplace(
            connection,
            policies,
            new StateStore(resources, "pratique"),
            resource -> false,
            Duration.ofHours(1));
    Eventually.holds("loading", policies::isLoaded);
  }

  /** Replaces the policies. */
  public void load(String yaml) throws IOException {
    PolicySet before = policies.current();
    // In one step, or a slow writer would let the feed load an empty file first.
    Path draft = Files.writeString(file.resolveSibling(".draft"), yaml);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    Eventually.holds(
        "the policies", () -> !policies.current().equals(before) || !policies.refused().isEmpty());
    assertThat(policies.refused()).isEmpty();
  }

  public static String clusterPolicy(String name, String spec) {
    return "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: %s}\nspec:\n%s"
        .formatted(name, spec.indent(2));
  }

  public JsonNode createConfigMap(String name, String labels) {
    return resources.create(
        FakeApiServer.yaml(
            "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: %s, labels: {%s}}, data: {key: v}}"
                .formatted(name, labels)));
  }

  public static Ref configMap(String name) {
    return new Ref("v1", "ConfigMap", "shop", name);
  }

  @Override
  public void close() {
    feed.close();
    housekeeping.close();
    server.close();
  }
}
