package dev.pratique;

/** What a request holds. A policy sees only the requests of its own {@code evaluation.mode}. */
@Incubating
public enum EvaluationMode {
  /** An operation on a Kubernetes resource. */
  KUBERNETES,
  /** Any JSON document; see {@link Request#payload}. */
  JSON,
  /** Envoy's request for an external authorization; see {@link Request#envoyCheck}. */
  ENVOY,
  /** An HTTP request that is to be authorized; see {@link Request#httpCheck}. */
  HTTP
}
