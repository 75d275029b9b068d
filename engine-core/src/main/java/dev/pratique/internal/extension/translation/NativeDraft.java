package dev.pratique.internal.extension.translation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.NativeTranslation;
import dev.pratique.internal.value.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * An admission policy of Kubernetes and its binding, while a {@link Translator} writes them. Not
 * thread-safe.
 *
 * <p>The API server denies on its own once they are stored, so a translator refuses whatever could
 * deny more than the engine does. What would deny less is a gap, which the webhook goes on
 * covering.
 */
public final class NativeDraft {
  private static final int LONGEST_NAME = 253;
  private static final int MOST_CONDITIONS = 64;

  private final List<?> exceptions;
  private final Instant now;
  private final ObjectNode spec = Json.object();
  private final ObjectNode binding = Json.object();
  private final ArrayNode subresourceRules = Json.array();
  private final Set<String> conditionNames = new HashSet<>();
  private final Set<String> obstacles = new LinkedHashSet<>();
  private final Set<String> gaps = new LinkedHashSet<>();
  private String kind = "";
  private String name = "";
  private boolean isRequested;

  private record Finished(
      boolean isRequested, List<JsonNode> resources, List<String> obstacles, List<String> gaps)
      implements NativeTranslation {}

  /** Takes the documents that are attached to the policy's rules. */
  public NativeDraft(List<?> exceptions, Instant now) {
    this.exceptions = exceptions;
    this.now = now;
  }

  /** Says what is being written, and whether the policy asks for it. */
  public void begin(String nativeKind, String nativeName, boolean requested) {
    kind = nativeKind;
    name = nativeName;
    isRequested = requested;
  }

  public <T> List<T> exceptions(Class<T> type) {
    return exceptions.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public Instant now() {
    return now;
  }

  public ObjectNode spec() {
    return spec;
  }

  public ObjectNode constraints() {
    return spec.withObject("/matchConstraints");
  }

  /** Returns the {@code spec} of the binding. */
  public ObjectNode binding() {
    return binding;
  }

  /**
   * Returns the rules for subresources that the engine covers unasked. They go into a second
   * policy, so that the first has the rules that Kyverno gives it.
   */
  public ArrayNode subresourceRules() {
    return subresourceRules;
  }

  /** Adds a match condition, under another name if that one is empty or taken. */
  public void addCondition(String wanted, String expression) {
    String unique = wanted;
    for (int i = conditionNames.size(); unique.isEmpty() || !conditionNames.add(unique); i++) {
      unique = "condition-" + i;
    }
    spec.withArray("/matchConditions")
        .addObject()
        .put("name", unique)
        .put("expression", expression);
  }

  public void refuse(String obstacle) {
    obstacles.add(obstacle);
  }

  public void refuseIf(boolean holds, String obstacle) {
    if (holds) {
      refuse(obstacle);
    }
  }

  public void noteGap(String gap) {
    gaps.add(gap);
  }

  public NativeTranslation finish() {
    List<JsonNode> resources = new ArrayList<>(withBinding(name, spec));
    if (!subresourceRules.isEmpty()) {
      resources.addAll(
          withBinding(
              "subresources." + name,
              Json.with(spec, List.of("matchConstraints", "resourceRules"), subresourceRules)));
    }
    refuseIf(
        conditionNames.size() > MOST_CONDITIONS,
        "it needs more than " + MOST_CONDITIONS + " match conditions, counting its exceptions");
    return obstacles.isEmpty()
        ? new Finished(isRequested, List.copyOf(resources), List.of(), List.copyOf(gaps))
        : new Finished(isRequested, List.of(), List.copyOf(obstacles), List.of());
  }

  private List<JsonNode> withBinding(String policyName, JsonNode policySpec) {
    return List.of(
        document(kind, policyName, policySpec),
        document(
            kind + "Binding",
            policyName + "-binding",
            Json.object().put("policyName", policyName).setAll(binding)));
  }

  private JsonNode document(String documentKind, String documentName, JsonNode documentSpec) {
    refuseIf(documentName.length() > LONGEST_NAME, "its name is too long to be given a prefix");
    ObjectNode document =
        Json.object()
            .put("apiVersion", "admissionregistration.k8s.io/v1")
            .put("kind", documentKind);
    document.putObject("metadata").put("name", documentName);
    return document.set("spec", documentSpec.deepCopy());
  }
}
