package dev.pratique.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicyStore;
import dev.pratique.Request;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Filling a store one document at a time, as a watch does, and then deciding one request. */
public class StoreBenchmark extends Measured {
  private static final String POLICY =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: policy-%1$s}
      spec:
        rules:
        - name: has-owner
          match: {any: [{resources: {kinds: [Pod], namespaces: [team-%1$s]}}]}
          validate: {pattern: {metadata: {labels: {owner: '?*'}}}}
      """;
  private static final String EXCEPTION =
      """
      apiVersion: kyverno.io/v2
      kind: PolicyException
      metadata: {name: exception-%1$s, namespace: team-%1$s}
      spec:
        exceptions: [{policyName: policy-%1$s, ruleNames: [has-owner]}]
        match: {any: [{resources: {kinds: [Pod], names: [legacy]}}]}
      """;

  @Param({"200", "2000"})
  public int puts = 200;

  private final JsonNode pod = Workloads.pod();
  private List<Manifests> documents = List.of();

  @Setup
  public void write() {
    documents =
        IntStream.range(0, puts)
            .mapToObj(i -> Manifests.text((i % 2 == 0 ? POLICY : EXCEPTION).formatted(i / 2)))
            .toList();
  }

  @Benchmark
  public Decision fill() {
    PolicyStore store = PolicyEngine.create().newStore();
    for (int i = 0; i < documents.size(); i++) {
      if (!store.put("key-" + i, documents.get(i)).applied()) {
        throw new IllegalStateException("document " + i + " was refused");
      }
    }
    return store.current().evaluate(Request.create(pod));
  }
}
