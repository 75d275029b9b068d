package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResultCountsTest {
  private final ResultCounts counts = new ResultCounts(1);
  private final PolicyEngine engine = PolicyEngine.builder().listener(counts).build();

  private List<Policy> evaluate(String... metadata) {
    String text =
        Stream.of(metadata)
            .map(
                it ->
                    TestCluster.clusterPolicy(
                            it, Specs.memoryLimit("shop").replace(", namespaces: [shop]", ""))
                        .replace(
                            "ClusterPolicy", it.contains("namespace") ? "Policy" : "ClusterPolicy"))
            .collect(Collectors.joining("---\n"));
    PolicySet policies = engine.compile(Manifests.text(text)).orElseThrow();
    policies.evaluate(
        Request.create(
            Manifests.text(TestCluster.pod("web, namespace: shop", "app:1", "2Gi"))
                .read()
                .get(0)
                .tree()));
    return policies.policies();
  }

  private List<String> series(List<Policy> policies) {
    List<String> series = new ArrayList<>();
    counts.report(
        policies, (value, labels) -> series.add(labels[2] + " " + labels[4] + " " + value));
    return series;
  }

  @Test
  void tenantsCannotUseUpTheSeriesAndADeletedPolicyFreesItsOwn() {
    evaluate("a, namespace: shop", "b, namespace: shop");
    List<Policy> all = evaluate("a, namespace: shop", "b, namespace: shop", "cluster");

    assertThat(series(all)).containsExactly("cluster fail 1.0", "a fail 2.0", "(other) fail 2.0");
    assertThat(series(List.of())).containsExactly("(other) fail 2.0");
    assertThat(series(evaluate("b, namespace: shop"))).contains("b fail 1.0");
  }
}
