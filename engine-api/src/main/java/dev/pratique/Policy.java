package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A compiled policy of any kind. Immutable. */
public interface Policy {
  /** Returns the kind, such as {@code ClusterPolicy} or {@code ValidatingPolicy}. */
  String kind();

  /** Returns {@code metadata.name}. */
  String name();

  /**
   * Returns the namespace that the policy is confined to, which is {@code default} if a namespaced
   * kind states none; nothing if it is cluster-wide.
   */
  Optional<String> namespace();

  /**
   * Returns the name as reports give it: {@code namespace/name} if the document states a namespace.
   */
  String qualifiedName();

  /** Returns the document that was compiled. */
  Manifest manifest();

  /** Returns the rules as written, then those generated for Pod controllers. */
  List<Rule> rules();

  /** Returns what an error in a rule does to a request. */
  FailurePolicy failurePolicy();

  /** Returns whether the policy applies to admission requests. */
  boolean appliesAtAdmission();

  /**
   * Returns whether background scans include it: it allows them, and does not depend on the user.
   */
  boolean appliesInBackground();

  /**
   * Returns when a cleanup or deleting policy runs next after an instant; nothing for other kinds.
   */
  Optional<Instant> nextRun(Instant after);

  /** Returns the API version of the document. */
  String apiVersion();

  /** Returns {@code metadata.labels}. */
  Map<String, String> labels();

  /** Returns {@code metadata.annotations}. */
  Map<String, String> annotations();

  /** Returns {@code metadata.uid}; empty unless the policy was read from a cluster. */
  String uid();

  /** Returns when the policy was stored, if it was read from a cluster. */
  Optional<Instant> createdAt();

  /** Returns whether the policy looks at payloads, and not at Kubernetes resources. */
  boolean appliesToPayloads();

  /** Returns which requests the policy looks at. */
  @Incubating
  EvaluationMode mode();

  /** Returns whether a result may depend on who asks. */
  @Incubating
  boolean dependsOnUser();

  /**
   * Returns a hash that changes with the policy's {@code spec}, and is the same in each process.
   */
  @Incubating
  String specDigest();

  /** Returns the {@code source} of the policy's entries in a policy report. */
  @Incubating
  String reportSource();

  /** Returns what Kyverno says of this kind, if it has deprecated it. */
  @Incubating
  Optional<String> deprecation();

  /** Returns what is wrong with storing this policy in place of an earlier version of it. */
  @Incubating
  List<Diagnostic> checkEditOf(Policy earlier);

  /** Returns what the policy asks of the webhook that serves it. */
  @Incubating
  WebhookSettings webhook();

  /** Returns what was generated for Pod controllers, in the form of {@code status.autogen}. */
  @Incubating
  JsonNode autogenStatus();
}
