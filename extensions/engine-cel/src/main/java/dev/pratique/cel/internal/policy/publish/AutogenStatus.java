package dev.pratique.cel.internal.policy.publish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.PodReferences;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import dev.pratique.cel.internal.policy.model.Mutation;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Writes {@code status.autogen}: the policy as it reads for each place where a controller keeps its
 * template.
 */
public final class AutogenStatus {
  private AutogenStatus() {}

  public static JsonNode of(ValidatingSpec spec, List<CelText> expressions, Autogen autogen) {
    return write(
        spec.common(),
        autogen,
        (copy, path) -> {
          spellOut(copy, expressions, PodReferences.SPEC_AND_METADATA, path);
          for (int i = 0; i < spec.validations().size(); i++) {
            String message = spec.validations().get(i).message();
            if (!message.isEmpty()
                && copy.at("/spec/validations/" + i) instanceof ObjectNode validation) {
              validation.put("message", Autogen.reword(message, path));
            }
          }
        });
  }

  /** What a mutation gives stays relative to the Pod, since the engine places it at run time. */
  public static JsonNode of(MutatingSpec spec, Autogen autogen) {
    return write(
        spec.common(),
        autogen,
        (copy, path) -> {
          spellOut(copy, spec.expressions(), PodReferences.SPEC_LABELS_AND_ANNOTATIONS, path);
          spellOut(
              copy,
              spec.common().variables().stream().map(NamedExpression::expression).toList(),
              PodReferences.SPEC,
              path);
          spellOut(
              copy,
              spec.mutations().stream()
                  .filter(Mutation::isJsonPatch)
                  .map(Mutation::expression)
                  .toList(),
              PodReferences.SPEC,
              path);
        });
  }

  /** Groups controllers under Kyverno's names for the places of their templates. */
  static Map<String, List<PodControllers.Controller>> byConfig(
      List<PodControllers.Controller> controllers) {
    return controllers.stream()
        .sorted(Comparator.comparing(PodControllers.Controller::group))
        .collect(
            Collectors.groupingBy(
                each ->
                    each.templatePath().equals(PodControllers.JOB_TEMPLATE)
                        ? "cronjobs"
                        : "defaults",
                TreeMap::new,
                Collectors.toList()));
  }

  private static JsonNode write(
      CommonSpec common, Autogen autogen, BiConsumer<JsonNode, List<String>> rewrite) {
    ObjectNode status = Json.object();
    byConfig(autogen.controllers())
        .forEach(
            (name, controllers) -> {
              JsonNode copy = Json.object().set("spec", common.spec().json().deepCopy());
              rewrite.accept(copy, controllers.get(0).templatePath());
              ObjectNode spec = (ObjectNode) copy.get("spec");
              ObjectNode config = status.withObject("/configs").putObject(name);
              ArrayNode targets = config.putArray("targets");
              Map<String, List<String>> pluralsByGroup = new TreeMap<>();
              for (PodControllers.Controller each : controllers) {
                targets
                    .addObject()
                    .put("group", each.group())
                    .put("version", "v1")
                    .put("resource", each.plural())
                    .put("kind", each.kind());
                pluralsByGroup
                    .computeIfAbsent(each.group(), group -> new ArrayList<>())
                    .add(each.plural());
              }
              ArrayNode rules = spec.withObject("/matchConstraints").putArray("resourceRules");
              pluralsByGroup.forEach(
                  (group, plurals) -> {
                    ObjectNode rule = rules.addObject();
                    rule.putArray("apiGroups").add(group);
                    rule.putArray("apiVersions").add("v1");
                    rule.set(
                        "operations",
                        Json.array(autogen.operations().stream().map(Operation::name).toList()));
                    rule.set("resources", Json.array(plurals));
                  });
              config.set("spec", spec);
            });
    return status;
  }

  private static void spellOut(
      JsonNode copy, List<CelText> expressions, PodReferences parts, List<String> templatePath) {
    for (CelText each : expressions) {
      if (copy.at(each.field().parent().pointer()) instanceof ObjectNode owner) {
        owner.put(each.field().key(), parts.spellOut(each.text(), templatePath));
      }
    }
  }
}
