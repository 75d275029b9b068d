package dev.pratique.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.convert.Converter;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** A decision on a parsed Pod, beside what Jackson takes to parse that Pod. */
public class DecisionBenchmark extends Measured {
  private final JsonNode pod = Workloads.pod();
  private final byte[] json = pod.toString().getBytes(UTF_8);

  /** The Pod Security set as ClusterPolicies. */
  @State(Scope.Benchmark)
  public static class Classic {
    final PolicySet policies =
        Workloads.passing(Workloads.compile(Workloads.text("pod-security.yaml")), Workloads.pod());
  }

  /** The Pod Security set as ValidatingPolicies. */
  @State(Scope.Benchmark)
  public static class Cel {
    final PolicySet policies =
        Workloads.passing(
            Workloads.compile(Workloads.text("pod-security-cel.yaml")), Workloads.pod());
  }

  /** The ClusterPolicies of the Pod Security set, as the converter rewrites them. */
  @State(Scope.Benchmark)
  public static class Converted {
    final PolicySet policies =
        Workloads.passing(
            Workloads.compile(
                String.join(
                    "---\n",
                    Converter.create()
                        .convert(Manifests.text(Workloads.text("pod-security.yaml")))
                        .files()
                        .values())),
            Workloads.pod());
  }

  /** Ten mutations. */
  @State(Scope.Benchmark)
  public static class Mutations {
    final PolicySet policies =
        Workloads.passing(Workloads.compile(Workloads.text("mutate.yaml")), Workloads.pod());
  }

  /** The Pod Security set among 1,200 policies for other kinds and other namespaces. */
  @State(Scope.Benchmark)
  public static class Crowded {
    private static final String OTHER =
        """
        ---
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: other-%s}
        spec:
          rules:
          - name: has-owner
            match: {any: [{resources: %s}]}
            validate: {pattern: {metadata: {labels: {owner: '?*'}}}}
        """;

    final PolicySet policies =
        Workloads.passing(
            Workloads.compile(
                Workloads.text("pod-security.yaml")
                    + "\n"
                    + IntStream.range(0, 1_200)
                        .mapToObj(
                            i ->
                                OTHER.formatted(
                                    i,
                                    i % 2 == 0
                                        ? "{kinds: [Widget" + i + "]}"
                                        : "{kinds: [Pod], namespaces: [team-" + i + "]}"))
                        .collect(Collectors.joining())),
            Workloads.pod());
  }

  @Benchmark
  public JsonNode jacksonParse() throws IOException {
    return Workloads.JACKSON.readTree(json);
  }

  @Benchmark
  public boolean podSecurity(Classic set) {
    return decide(set.policies);
  }

  @Benchmark
  @Threads(2)
  public boolean podSecurityBesideAnotherThread(Classic set) {
    return decide(set.policies);
  }

  @Benchmark
  public boolean podSecurityCel(Cel set) {
    return decide(set.policies);
  }

  @Benchmark
  public boolean podSecurityConverted(Converted set) {
    return decide(set.policies);
  }

  @Benchmark
  public boolean podSecurityCrowded(Crowded set) {
    return decide(set.policies);
  }

  @Benchmark
  public JsonNode mutationsWithPatch(Mutations set) {
    return set.policies.evaluate(Request.create(pod)).patch();
  }

  private boolean decide(PolicySet policies) {
    return policies.evaluate(Request.create(pod)).allowed();
  }
}
