package dev.pratique.benchmarks;

import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.yaml.snakeyaml.Yaml;

/** Compiling the Pod Security set from its text, beside only parsing that text. */
@Warmup(iterations = 20, time = 1) // The compilers are much code, and the JIT needs longer.
public class CompileBenchmark extends Measured {
  private final String text = Workloads.text("pod-security.yaml");

  @Benchmark
  public void snakeYamlParse(Blackhole sink) {
    new Yaml().loadAll(text).forEach(sink::consume);
  }

  @Benchmark
  public List<Manifest> parse() {
    return Manifests.text(text).read();
  }

  /** Uses a new engine each time, so that nothing is found in a cache. */
  @Benchmark
  public PolicySet parseAndCompile() {
    return Workloads.compile(text);
  }
}
