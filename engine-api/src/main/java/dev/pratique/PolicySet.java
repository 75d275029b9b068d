package dev.pratique;

import java.util.List;

/** Compiled policies with their exceptions. Immutable: one instance serves all threads. */
public interface PolicySet {
  /** Returns the policies in the order they run: cluster-wide ones first, then namespaced ones. */
  List<Policy> policies();

  /** Mutates, validates the result, and works out what to generate. */
  default Decision evaluate(Request request) {
    return evaluate(request, EvaluationOptions.defaults());
  }

  /**
   * Decides a request. No input makes this throw: a rule that cannot be evaluated is a result with
   * {@link Status#ERROR}. The request's trees are never changed.
   */
  Decision evaluate(Request request, EvaluationOptions options);

  /**
   * Translates one of the {@link #policies}, with this set's exceptions for it, to Kubernetes' own
   * admission policies. That can work for a ValidatingPolicy, a MutatingPolicy and a ClusterPolicy
   * with {@code validate.cel}.
   */
  @Incubating
  NativeTranslation translate(Policy policy);
}
