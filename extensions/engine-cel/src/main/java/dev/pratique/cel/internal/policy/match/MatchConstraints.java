package dev.pratique.cel.internal.policy.match;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.match.KindTrigger;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes' {@code matchConstraints} and {@code matchResources}. No rules means any resource.
 * Immutable.
 */
public final class MatchConstraints implements Matcher {
  private static final String NAME_LABEL = "kubernetes.io/metadata.name";

  private final List<ResourceRule> rules;
  private final List<ResourceRule> exclusions;
  private final LabelSelector namespaces;
  private final LabelSelector objects;
  private final boolean exact;

  private MatchConstraints(
      List<ResourceRule> rules,
      List<ResourceRule> exclusions,
      LabelSelector namespaces,
      LabelSelector objects,
      boolean exact) {
    this.rules = rules;
    this.exclusions = exclusions;
    this.namespaces = namespaces;
    this.objects = objects;
    this.exact = exact;
  }

  public static MatchConstraints compile(Field constraints) {
    return compile(constraints, false);
  }

  private static MatchConstraints compile(Field constraints, boolean anyOperation) {
    Field policy = constraints.get("matchPolicy");
    if (!List.of("", "Exact", "Equivalent").contains(policy.text())) {
      policy.error(
          Code.INVALID_VALUE,
          "`" + policy.text() + "` is not a match policy",
          "use `Exact` or `Equivalent`");
    }
    return new MatchConstraints(
        rules(constraints.get("resourceRules"), anyOperation),
        rules(constraints.get("excludeResourceRules"), anyOperation),
        LabelSelector.compile(constraints.get("namespaceSelector")),
        LabelSelector.compile(constraints.get("objectSelector")),
        policy.text().equals("Exact"));
  }

  /** Compiles constraints on stored resources, for which operations mean nothing. */
  public static MatchConstraints forStored(Field constraints) {
    return compile(constraints, true);
  }

  private static List<ResourceRule> rules(Field list, boolean anyOperation) {
    return list.elements().stream().map(rule -> ResourceRule.compile(rule, anyOperation)).toList();
  }

  public List<ResourceRule> rules() {
    return rules;
  }

  public List<ResourceRule> exclusions() {
    return exclusions;
  }

  public LabelSelector namespaceSelector() {
    return namespaces;
  }

  public LabelSelector objectSelector() {
    return objects;
  }

  /** Returns whether these are all Pods and nothing else, which is when autogen applies. */
  boolean selectsJustPods() {
    if (rules.size() != 1
        || !exclusions.isEmpty()
        || !namespaces.selectsEverything()
        || !objects.selectsEverything()) {
      return false;
    }
    ResourceRule rule = rules.get(0);
    return rule.names().isEmpty()
        && rule.groups().equals(List.of(""))
        && rule.versions().equals(List.of("v1"))
        && rule.resources().equals(List.of(new ResourceRule.Path("pods", "")));
  }

  MatchConstraints withRules(List<ResourceRule> others) {
    return new MatchConstraints(List.copyOf(others), exclusions, namespaces, objects, exact);
  }

  @Override
  public boolean matches(Subject subject) {
    Trace trace = subject.environment().trace();
    if (subject.request().isPayload()) {
      return true;
    }
    ResourceRule rule = find(rules, subject);
    if (rule == null && !rules.isEmpty()) {
      explain(trace, "no entry of resourceRules covers %v", subject);
      return false;
    }
    ResourceRule exclusion = find(exclusions, subject);
    if (trace.isOn()) {
      ResourceRule decisive = exclusion == null ? rule : exclusion;
      explain(
          trace,
          (decisive == null ? "with no resourceRules, it" : decisive.place()) + " covers %v",
          subject);
    }
    return exclusion == null && selectsObject(subject, trace) && selectsNamespace(subject, trace);
  }

  private @Nullable ResourceRule find(List<ResourceRule> candidates, Subject subject) {
    for (int i = 0; i < candidates.size(); i++) {
      ResourceRule rule = candidates.get(i);
      if (rule.operations().contains(subject.operation())
          && coversResource(rule, subject)
          && rule.admits(subject.request().name(), isNamespaced(subject))) {
        return rule;
      }
    }
    return null;
  }

  // The API server converts a request to the version that a webhook asked for, and keeps what the
  // client used in `requestResource`.
  private boolean coversResource(ResourceRule rule, Subject subject) {
    JsonNode original = subject.request().envelope().get("requestResource");
    if ((original == null || !exact)
        && rule.covers(
            subject.group(), subject.version(), subject.plural(), subject.subresource())) {
      return true;
    }
    return original != null
        && rule.covers(
            Json.text(original, "group"),
            Json.text(original, "version"),
            Json.text(original, "resource"),
            subject.subresource());
  }

  private boolean selectsObject(Subject subject, Trace trace) {
    if (objects.selectsEverything()) {
      return true;
    }
    JsonNode old = subject.request().oldObject();
    // Taking the label off does not take an update out of the policy's sight.
    return selects("objectSelector", objects, subject.labels(), trace)
        || (old != null
            && selects(
                "objectSelector, on the old object",
                objects,
                old.path("metadata").path("labels"),
                trace));
  }

  private boolean selectsNamespace(Subject subject, Trace trace) {
    if (namespaces.selectsEverything()
        || (subject.namespace().isEmpty() && !subject.isNamespace())) {
      return true;
    }
    JsonNode labels = subject.isNamespace() ? subject.labels() : subject.namespaceLabels();
    if (!labels.has(NAME_LABEL) && !subject.isNamespace()) {
      // The API server gives every Namespace this label, which a stand-in for it may lack.
      labels = Json.shallowCopy(labels).put(NAME_LABEL, subject.namespace());
    }
    return selects("namespaceSelector", namespaces, labels, trace);
  }

  private static boolean selects(
      String place, LabelSelector selector, JsonNode labels, Trace trace) {
    boolean selects = selector.matches(labels);
    if (trace.isOn()) {
      trace.step(
          Explanation.Kind.MATCH,
          place + (selects ? ": %v selects %v" : ": %v does not select %v"),
          selector.toJson(),
          labels);
    }
    return selects;
  }

  private static boolean isNamespaced(Subject subject) {
    return !subject.namespace().isEmpty() && !subject.isNamespace();
  }

  private static void explain(Trace trace, String sentence, Subject subject) {
    if (trace.isOn()) {
      String request =
          subject.operation()
              + " "
              + (subject.group().isEmpty() ? "" : subject.group() + "/")
              + subject.version()
              + " "
              + subject.plural()
              + (subject.subresource().isEmpty() ? "" : "/" + subject.subresource())
              + " "
              + subject.request().name();
      trace.step(Explanation.Kind.MATCH, sentence, TextNode.valueOf(request.strip()));
    }
  }

  @Override
  public List<KindTrigger> triggers() {
    if (rules.isEmpty()) {
      return List.of(KindTrigger.EVERYTHING);
    }
    List<KindTrigger> triggers = new ArrayList<>();
    rules.forEach(rule -> rule.addTriggers(triggers));
    return triggers;
  }
}
