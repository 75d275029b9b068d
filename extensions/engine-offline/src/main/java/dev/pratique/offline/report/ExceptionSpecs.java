package dev.pratique.offline.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Violation;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.kind.ControlScope;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.offline.check.CheckedResource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes the {@code spec} of the narrowest PolicyException that excuses one failure. */
final class ExceptionSpecs {

  private ExceptionSpecs() {}

  static boolean isClassic(Policy policy) {
    return policy.apiVersion().startsWith("kyverno.io/");
  }

  /** Returns null if the policy takes no exceptions, or one would reach other resources too. */
  static @Nullable ObjectNode excusing(CheckedResource resource, RuleResult failure) {
    Request request = resource.request();
    if (request.isPayload() || request.name().isEmpty()) {
      return null;
    }
    if (isClassic(failure.policy())) {
      return Wildcard.isPattern(request.name() + request.namespace() + request.kind())
          ? null
          : classic(resource, failure);
    }
    return failure.policy().apiVersion().startsWith("policies.kyverno.io/")
        ? cel(request, failure.policy())
        : null;
  }

  private static ObjectNode classic(CheckedResource resource, RuleResult failure) {
    Request request = resource.request();
    Policy policy = failure.policy();
    ObjectNode spec = Json.object();
    spec.putArray("exceptions")
        .addObject()
        .put(
            "policyName",
            policy.namespace().map(namespace -> namespace + "/").orElse("") + policy.name())
        .putArray("ruleNames")
        .add(failure.rule().name());
    ObjectNode selected =
        spec.putObject("match").putArray("all").addObject().putObject("resources");
    selected.putArray("kinds").add(request.kind());
    selected.putArray("names").add(request.name());
    if (!request.namespace().isEmpty()) {
      selected.putArray("namespaces").add(request.namespace());
    }
    String controls = failure.properties().get("controlsJSON");
    if (controls != null) {
      List<String> names = JsonText.parse(controls, Limits.defaults()).findValuesAsText("Name");
      // A control without a name can be excused only with its whole rule.
      if (!names.contains("")) {
        spec.set("podSecurity", exclusions(new TreeSet<>(names), faultyImages(resource, failure)));
      }
    }
    return spec;
  }

  // An entry with images is about their containers, and one without about the Pod's own fields.
  private static ArrayNode exclusions(Set<String> controls, Set<String> images) {
    ArrayNode entries = Json.array();
    for (String control : controls) {
      ControlScope scope = ControlScope.of(control);
      if (scope != ControlScope.CONTAINERS) {
        entries.addObject().put("controlName", control);
      }
      if (scope != ControlScope.POD && !images.isEmpty()) {
        entries.addObject().put("controlName", control).set("images", Json.array(images));
      }
    }
    return entries;
  }

  private static Set<String> faultyImages(CheckedResource resource, RuleResult failure) {
    JsonNode checked = resource.decisions().get(resource.decisions().size() - 1).patchedResource();
    Set<String> images = new TreeSet<>();
    for (Violation violation : failure.violations()) {
      String container = violation.path().replaceFirst("([cC]ontainers/\\d+).*", "$1");
      images.add(Json.text(checked.at(container), "image"));
    }
    images.remove("");
    return images;
  }

  private static ObjectNode cel(Request request, Policy policy) {
    String expression =
        "object != null && object.kind == "
            + literal(request.kind())
            + " && object.metadata.?name.orValue(\"\") == "
            + literal(request.name())
            + (request.namespace().isEmpty()
                ? ""
                : " && object.metadata.?namespace.orValue(\"\") == "
                    + literal(request.namespace()));
    ObjectNode spec = Json.object();
    spec.putArray("policyRefs").addObject().put("name", policy.name()).put("kind", policy.kind());
    spec.putArray("matchConditions")
        .addObject()
        .put("name", "resource")
        .put("expression", expression);
    return spec;
  }

  // A JSON string is a CEL string too.
  private static String literal(String text) {
    return JsonText.write(TextNode.valueOf(text));
  }
}
