package dev.pratique.kubernetes.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.TestPolicies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderFeedTest {
  private final Policies policies = new Policies(PolicyEngine.create(), false);
  private FolderFeed feed;
  @TempDir Path folder;

  private static String policy(String name, String field) {
    return TestPolicies.clusterPolicy(
        name,
        "rules: [{name: r, match: {any: [{resources: {kinds: [Secret]}}]}, validate: {%s: {type: Opaque}}}]"
            .formatted(field));
  }

  private void start() {
    feed = new FolderFeed(folder, policies, Duration.ofMillis(20));
    Eventually.holds("loading", policies::isLoaded);
  }

  /** In one step, since this feed waits only a moment for a file to settle. */
  private void replace(Path file, String text) throws IOException {
    Path draft = Files.writeString(folder.resolve(".draft"), text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private List<String> names() {
    return policies.current().policies().stream().map(Policy::name).toList();
  }

  private static PolicyId id(String name) {
    return new PolicyId("kyverno.io", "ClusterPolicy", "", name);
  }

  @AfterEach
  void stop() {
    feed.close();
  }

  @Test
  void aFolderWithErrorsIsNotLoadedUntilTheyAreMended() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("all.yaml"), policy("a", "pattern") + "---\n" + policy("b", "patern"));
    Path twin = Files.writeString(folder.resolve("twin.yaml"), policy("a", "pattern"));
    feed = new FolderFeed(folder, policies, Duration.ofMillis(20));
    Eventually.holds("the errors", () -> policies.refused().size() == 2);
    assertThat(policies.refused().get("ClusterPolicy/b").toString())
        .contains("all.yaml:11:", "patern");

    replace(file, policy("a", "pattern") + "---\n" + policy("b", "pattern"));
    Eventually.holds("one error to go", () -> policies.refused().size() == 1);
    assertThat(policies.refused().values().toString()).contains("twin.yaml", "is also defined at");
    assertThat(policies.isLoaded()).isFalse();

    Files.delete(twin);
    Eventually.holds("loading", policies::isLoaded);
  }

  @Test
  void aPolicyThatBreaksLaterAffectsNoOtherAndKeepsItsPreviousVersion() throws IOException {
    Path file = Files.writeString(folder.resolve("all.yaml"), policy("a", "pattern"));
    start();

    replace(file, policy("a", "pattren") + "---\n" + policy("b", "pattern"));
    Eventually.holds("the change", () -> names().size() == 2);
    assertThat(policies.refused()).containsOnlyKeys("ClusterPolicy/a");
    assertThat(policies.find(id("a")).orElseThrow().manifest().tree().toString())
        .contains("pattern");
  }

  @Test
  void nothingIsRemovedWhileAFileCannotBeRead() throws IOException {
    Path file = Files.writeString(folder.resolve("a.yaml"), policy("a", "pattern"));
    start();

    replace(file, "spec: [unclosed");
    Eventually.holds("the damage", () -> !policies.isRemoved(id("unknown")));
    assertThat(names()).containsExactly("a");

    Files.delete(file);
    Eventually.holds("the removal", () -> policies.isRemoved(id("a")));
    assertThat(names()).isEmpty();
  }

  @Test
  void followsAMountedConfigMapAsItIsSwapped() throws IOException {
    for (String version : List.of("a", "b")) {
      Files.writeString(
          Files.createDirectory(folder.resolve(".." + version)).resolve("p.yaml"),
          policy(version, "pattern"));
    }
    Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("..a"));
    Files.createSymbolicLink(folder.resolve("p.yaml"), Path.of("..data/p.yaml"));
    start();
    assertThat(names()).containsExactly("a");

    Path next = Files.createSymbolicLink(folder.resolve("..next"), Path.of("..b"));
    Files.move(next, data, StandardCopyOption.ATOMIC_MOVE);

    Eventually.holds("the swap", () -> names().equals(List.of("b")));
  }
}
