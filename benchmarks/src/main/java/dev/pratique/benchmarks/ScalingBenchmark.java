package dev.pratique.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * How the cost of a decision grows with the containers of the Pod and with the policies that match
 * it.
 */
public class ScalingBenchmark extends Measured {
  @Param({"1", "10"})
  public int factor = 1;

  private final JsonNode pod = Workloads.pod();
  private final ObjectNode widePod = Workloads.pod().deepCopy();
  private final String text = Workloads.text("pod-security.yaml");
  private final PolicySet policies = Workloads.compile(text);
  private PolicySet manyPolicies = policies;

  @Setup
  public void multiply() {
    ArrayNode containers = (ArrayNode) widePod.at("/spec/containers");
    for (int i = 1; i < factor; i++) {
      containers.addAll((ArrayNode) pod.at("/spec/containers").deepCopy());
    }
    manyPolicies = Workloads.passing(Workloads.compile((text + "\n").repeat(factor)), pod);
  }

  @Benchmark
  public boolean containers() {
    return policies.evaluate(Request.create(widePod)).allowed();
  }

  @Benchmark
  public boolean policies() {
    return manyPolicies.evaluate(Request.create(pod)).allowed();
  }
}
