package dev.pratique.convert.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.pratique.Policy;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.Metadata;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names the parts of one classic policy, and writes them and their exceptions as documents. */
public final class Documents {
  public static final String SOURCE_POLICY = "pratique.dev/source-policy";
  public static final String SOURCE_RULES = "pratique.dev/source-rules";

  private static final String API_VERSION = "policies.kyverno.io/v1";
  private static final String AUTOGEN = "pod-policies.kyverno.io/autogen-controllers";
  private static final List<String> STALE =
      List.of(AUTOGEN, "kubectl.kubernetes.io/last-applied-configuration");

  /** Policies' names end up in labels. */
  private static final int LONGEST_NAME = 63;

  private Documents() {}

  /** Returns the parts with those joined that can be one policy. */
  public static List<Part> joined(List<Part> parts) {
    List<Part> joined = new ArrayList<>();
    for (Part part : parts) {
      int at = 0;
      // A mutation may not overtake another.
      while (at < joined.size()
          && (joined.get(at).joinedWith(part).isEmpty()
              || (part.kind().equals("MutatingPolicy") && at < joined.size() - 1))) {
        at++;
      }
      if (at == joined.size()) {
        joined.add(part);
      } else {
        joined.set(at, joined.get(at).joinedWith(part).orElseThrow());
      }
    }
    return joined;
  }

  /**
   * Returns the policies, then their exceptions.
   *
   * @param isWhole whether the parts replace the whole policy, so that a single one takes its name
   * @param taken the names in use, which is added to
   */
  public static List<JsonNode> of(
      List<Part> parts,
      Metadata source,
      Optional<String> namespace,
      boolean isWhole,
      Set<String> taken) {
    List<JsonNode> policies = new ArrayList<>();
    Map<Part.Exemption, ArrayNode> references = new LinkedHashMap<>();
    String base = source.name().text();
    for (Part part : parts) {
      boolean coversAll =
          isWhole && parts.stream().allMatch(other -> other.rules().equals(part.rules()));
      String name =
          unique(
              Stream.of(base, coversAll ? "" : part.rules().get(0), part.suffix()),
              namespace.orElse(""),
              taken);
      String kind = (namespace.isPresent() ? "Namespaced" : "") + part.kind();
      ObjectNode document = document(kind, name, namespace, source);
      ObjectNode annotations =
          document.withObject("/metadata/annotations").put(SOURCE_POLICY, base);
      if (!part.rules().isEmpty()) {
        annotations.put(SOURCE_RULES, String.join(",", part.rules()));
      }
      policies.add(document.set("spec", part.spec()));
      part.exemptions()
          .forEach(
              each ->
                  references
                      .computeIfAbsent(each, unseen -> Json.array())
                      .addObject()
                      .put("kind", kind)
                      .put("name", name));
    }
    references.forEach(
        (exemption, named) -> policies.add(exception(exemption, named, base, taken)));
    return policies;
  }

  private static JsonNode exception(
      Part.Exemption exemption, ArrayNode policies, String policy, Set<String> taken) {
    ExceptionSpec source = exemption.source();
    Metadata metadata = source.metadata();
    String name =
        unique(
            Stream.of(metadata.name().text(), source.exceptions().size() > 1 ? policy : ""),
            "exception/" + metadata.namespace(),
            taken);
    ObjectNode document =
        document(
            "PolicyException",
            name,
            Optional.of(metadata.namespace()).filter(each -> !each.isEmpty()),
            metadata);
    ObjectNode spec = document.putObject("spec").set("policyRefs", policies);
    spec.putArray("matchConditions")
        .addObject()
        .put("name", "matches")
        .put("expression", exemption.condition().toString());
    if (exemption.isPartial()) {
      spec.putArray("allowedValues").add(Exceptions.token(source));
    }
    return document;
  }

  private static ObjectNode document(
      String kind, String name, Optional<String> namespace, Metadata source) {
    ObjectNode document = Json.object().put("apiVersion", API_VERSION).put("kind", kind);
    ObjectNode metadata = document.putObject("metadata").put("name", name);
    namespace.ifPresent(home -> metadata.put("namespace", home));
    if (source.labels().hasContent()) {
      metadata.set("labels", source.labels().json());
    }
    ObjectNode annotations = Json.shallowCopy(source.annotations().json()).remove(STALE);
    if (!annotations.isEmpty()) {
      metadata.set("annotations", annotations);
    }
    return document;
  }

  private static String unique(Stream<String> words, String namespace, Set<String> taken) {
    String wanted =
        words
            .filter(word -> !word.isEmpty())
            .distinct()
            .collect(Collectors.joining("-"))
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9.]+", "-");
    for (int i = 1; ; i++) {
      String ending = i == 1 ? "" : "-" + i;
      String name =
          CharMatcher.anyOf("-.")
                  .trimFrom(
                      wanted.substring(
                          0, Math.min(wanted.length(), LONGEST_NAME - ending.length())))
              + ending;
      if (taken.add(namespace + "/" + name)) {
        return name;
      }
    }
  }

  /**
   * Returns the classic policy with only some of its rules, which cover no more kinds than before.
   */
  public static ObjectNode remainder(PolicySpec policy, Policy compiled, List<RuleSpec> rules) {
    ObjectNode document = policy.source().json().deepCopy();
    document.remove("status");
    ArrayNode kept = document.withObject("/spec").putArray("rules");
    rules.forEach(rule -> kept.add(rule.source().json().<JsonNode>deepCopy()));
    // A rule that is gone may have been what kept autogen off.
    boolean hadAutogen =
        compiled.rules().stream().anyMatch(rule -> !rule.origin().name().equals(rule.name()));
    if (!hadAutogen
        && rules.size() < policy.rules().size()
        && rules.stream()
            .flatMap(rule -> rule.match().kinds().stream())
            .anyMatch(kind -> kind.text().matches("(.*/)?Pod([/.].*)?"))) {
      ObjectNode metadata = document.withObject("/metadata");
      metadata.set(
          "annotations", Json.shallowCopy(metadata.path("annotations")).put(AUTOGEN, "none"));
    }
    return document;
  }
}
