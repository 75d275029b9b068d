package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a policy set made of a request. Immutable, provided that callers leave its trees unchanged.
 */
public interface Decision {
  /** Returns the request. */
  Request request();

  /** Returns whether an admission controller would let the request through. */
  boolean allowed();

  /** Returns the reason for a denial, in Kyverno's words; nothing if the request is allowed. */
  Optional<String> denialMessage();

  /** Returns the results of the rules that matched, in the order they ran. */
  List<RuleResult> results();

  /** Returns the results that are a {@link Status#FAIL} or an {@link Status#ERROR}. */
  default List<RuleResult> problems() {
    return results().stream()
        .filter(result -> result.status() == Status.FAIL || result.status() == Status.ERROR)
        .toList();
  }

  /** Returns the warnings to show to the client; a denial has none. */
  List<String> warnings();

  /** Returns the annotations that CEL policies want in the audit log. */
  Map<String, String> auditAnnotations();

  /**
   * Returns the resource after all mutations. It shares subtrees with the request and with the
   * compiled policies, so take a {@code deepCopy()} before changing it.
   */
  JsonNode patchedResource();

  /**
   * Returns the JSON Patch (RFC 6902) from the requested to the patched resource; empty if equal.
   */
  JsonNode patch();

  /** Returns {@link #patch} as JSON text, for a client or a JSON library other than Jackson 2. */
  default String patchJson() {
    return patch().toString();
  }

  /** Returns {@link #patchedResource} as JSON text. */
  default String patchedResourceJson() {
    return patchedResource().toString();
  }

  /**
   * Returns the other resources that rules want created or changed. Writing them is up to the
   * caller.
   */
  default List<ResourceChange> changes() {
    return results().stream().flatMap(result -> result.changes().stream()).toList();
  }

  /**
   * Returns why each rule did what it did, if {@link EvaluationOptions#withExplanation} asked for
   * it.
   */
  Optional<Explanation> explanation();
}
