package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.pratique.Compilation;
import dev.pratique.Deadline;
import dev.pratique.Diagnostic;
import dev.pratique.Linter;
import dev.pratique.Manifests;
import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import dev.pratique.RequestExclusions;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Discovery;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a broken policy when it is applied. One is compiled at a time, so that a bulk load takes
 * no more than one thread's share of the processor from other requests. Thread-safe.
 */
public final class PolicyGate {
  /** How a message of Kyverno's starts that names its field, and so needs none of ours. */
  private static final String FIELD_ERROR = "spec.";

  private final PolicyEngine engine;
  private final Supplier<Linter> linter;
  private final Policies policies;
  private final @Nullable Discovery discovery;
  private final Supplier<RequestExclusions> exclusions;
  private final Semaphore turn = new Semaphore(1, true);

  /** Without discovery, the kinds that a policy names are not looked up. */
  public PolicyGate(
      PolicyEngine engine,
      Policies policies,
      @Nullable Discovery discovery,
      Supplier<RequestExclusions> exclusions) {
    this.engine = engine;
    this.linter = Suppliers.memoize(engine::linter);
    this.policies = policies;
    this.discovery = discovery;
    this.exclusions = exclusions;
  }

  /**
   * Returns the AdmissionReview to answer with; nothing if the deadline passed while waiting.
   *
   * @throws IllegalArgumentException if the review has no {@code uid}
   */
  public Optional<JsonNode> review(byte[] review, Deadline deadline) throws InterruptedException {
    if (!turn.tryAcquire(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS)) {
      return Optional.empty();
    }
    try {
      JsonNode request = Trees.parse(review).path("request");
      if (request.path("uid").asText("").isEmpty()) {
        throw new IllegalArgumentException("the request has no uid");
      }
      ObjectNode answer =
          Trees.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
      respond(
          request, answer.putObject("response").put("uid", request.path("uid").asText()), deadline);
      return Optional.of(answer);
    } finally {
      turn.release();
    }
  }

  private void respond(JsonNode request, ObjectNode response, Deadline deadline) {
    JsonNode document = request.path("object");
    JsonNode earlier = request.path("oldObject");
    // A broken policy that is already stored can still be labelled, and lose its finalizers.
    if (!document.isObject()
        || (earlier.isObject() && earlier.path("spec").equals(document.path("spec")))) {
      response.put("allowed", true);
      return;
    }
    PolicyId id = PolicyId.of(Ref.of(document));
    List<Diagnostic> found = check(document, earlier, deadline);
    List<Diagnostic> refusals =
        found.stream().filter(it -> it.isError() || it.clusterRefusal().isPresent()).toList();
    response.put("allowed", refusals.isEmpty());
    if (refusals.isEmpty()) {
      response.set("warnings", Json.array(warnings(id, found)));
    } else {
      String message = explain(refusals);
      response.putObject("status").put("status", "Failure").put("message", message);
      if (message.startsWith(FIELD_ERROR) && !id.group().equals(PolicyKinds.CLASSIC)) {
        // Kyverno repeats these for its newer kinds, and scripts compare the whole output.
        response.putArray("warnings").add(message);
      }
    }
  }

  private List<Diagnostic> check(JsonNode document, JsonNode earlier, Deadline deadline) {
    Compilation compiled = linter.get().compile(manifest(document));
    List<Diagnostic> found = new ArrayList<>(compiled.diagnostics());
    // The linter knows only the built-in kinds, and the cluster knows better.
    found.removeIf(it -> !it.isError() && it.code().equals(Code.UNKNOWN_KIND.id()));
    for (Policy policy :
        compiled.hasErrors() ? List.<Policy>of() : compiled.policies().policies()) {
      if (earlier.isObject()) {
        Compilation before = engine.compile(manifest(earlier));
        if (!before.hasErrors()) {
          before.policies().policies().forEach(it -> found.addAll(policy.checkEditOf(it)));
        }
      }
      found.addAll(checkKinds(policy, deadline));
    }
    return found;
  }

  private static Manifests manifest(JsonNode document) {
    return Manifests.trees(List.of(StoredManifest.of(document)));
  }

  private List<Diagnostic> checkKinds(Policy policy, Deadline deadline) {
    if (discovery == null
        || new KindChecks(discovery.catalog(), exclusions.get()).check(policy).isEmpty()) {
      return List.of();
    }
    // A policy often comes right after the definition of the kind that it guards.
    Catalog fresh = discovery.refresh(deadline);
    List<Diagnostic> found = new KindChecks(fresh, exclusions.get()).check(policy);
    return found.stream()
        .filter(it -> fresh.unavailable().isEmpty() || !it.code().equals(Code.UNKNOWN_KIND.id()))
        .toList();
  }

  private List<String> warnings(PolicyId id, List<Diagnostic> found) {
    List<String> warnings = new ArrayList<>();
    engine.deprecation(id.group(), id.kind()).ifPresent(warnings::add);
    if (id.isException() && policies.isConfined(id)) {
      warnings.add("this exception excuses only requests in the namespace " + id.namespace());
    }
    // The API server may cut a warning short, so the message comes first.
    found.forEach(
        it ->
            warnings.add(
                "%s; see %s [%s] (help: %s)"
                    .formatted(it.message(), it.position(), it.code(), it.help())));
    return warnings;
  }

  private static String explain(List<Diagnostic> refusals) {
    List<String> words =
        refusals.stream().map(it -> it.clusterRefusal().orElse("")).distinct().toList();
    if (words.stream().allMatch(it -> it.startsWith(FIELD_ERROR))) {
      return words.size() == 1 ? words.get(0) : words.toString();
    }
    return refusals.stream()
        .map(
            it ->
                it.clusterRefusal()
                        .filter(text -> !text.isEmpty())
                        .map(text -> text + ": ")
                        .orElse("")
                    + it)
        .collect(Collectors.joining("\n"));
  }
}
