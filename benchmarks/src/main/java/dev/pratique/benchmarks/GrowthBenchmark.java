package dev.pratique.benchmarks;

import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Each type of rule, input format and report format at one and at ten times the size. The second
 * score should be about ten times the first; a hundred times would be quadratic.
 */
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 2, time = 1)
@Fork(1)
public class GrowthBenchmark extends Measured {
  /** A job that is made before it is measured. */
  @State(Scope.Benchmark)
  public abstract static class Sized {
    @Param({"300", "3000"})
    public int size;

    Supplier<?> job = () -> 0;
  }

  /** A decision on a Pod with so many containers, or by so many policies. */
  @State(Scope.Benchmark)
  public static class Rules extends Sized {
    @Param public RuleJob rule = RuleJob.PATTERN;

    @Setup
    public void prepare() {
      job = rule.ofSize(size);
    }
  }

  /** Reading so many Pods or containers. */
  @State(Scope.Benchmark)
  public static class Inputs extends Sized {
    @Param public InputJob input = InputJob.YAML_DOCUMENTS;

    @Setup
    public void prepare() {
      job = input.ofSize(size);
    }
  }

  /** Checking so many failing Pods, and writing the report. */
  @State(Scope.Benchmark)
  public static class Outputs extends Sized {
    @Param public ReportJob report = ReportJob.TEXT;

    @Setup
    public void prepare() {
      job = report.ofSize(size);
    }
  }

  @Benchmark
  public Object decide(Rules state) {
    return state.job.get();
  }

  @Benchmark
  public Object read(Inputs state) {
    return state.job.get();
  }

  @Benchmark
  public Object report(Outputs state) {
    return state.job.get();
  }
}
