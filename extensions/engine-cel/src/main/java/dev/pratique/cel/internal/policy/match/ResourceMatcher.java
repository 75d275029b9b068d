package dev.pratique.cel.internal.policy.match;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.cel.internal.policy.model.MatchResources;
import dev.pratique.cel.internal.policy.model.ResourceRule;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.match.KindTrigger;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.AssumedNamespace;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether {@code matchConstraints} or {@code matchResources} cover a request. Immutable.
 */
public final class ResourceMatcher implements Matcher {
  private static final String NAME_LABEL = "kubernetes.io/metadata.name";

  private final MatchResources match;
  private final List<ResourceRule> written;
  private final Function<Subject, List<String>> templatePath;

  public ResourceMatcher(MatchResources match) {
    this(match, match.rules(), subject -> List.of());
  }

  /**
   * Takes the rules without those for controllers, and where a subject keeps the Pod template whose
   * labels the object selector is to see.
   */
  ResourceMatcher(
      MatchResources match,
      List<ResourceRule> written,
      Function<Subject, List<String>> templatePath) {
    this.match = match;
    this.written = written;
    this.templatePath = templatePath;
  }

  @Override
  public boolean matches(Subject subject) {
    Trace trace = subject.environment().trace();
    if (subject.request().isPayload()) {
      return true;
    }
    ResourceRule rule = find(match.rules(), true, subject);
    if (rule == null && !match.rules().isEmpty()) {
      explain(trace, "no entry of resourceRules covers %v", subject);
      return false;
    }
    ResourceRule exclusion = find(match.exclusions(), false, subject);
    if (trace.isOn()) {
      ResourceRule decisive = exclusion == null ? rule : exclusion;
      explain(
          trace,
          (decisive == null ? "with no resourceRules, it" : decisive.label()) + " covers %v",
          subject);
    }
    return exclusion == null && selectsObject(subject, trace) && selectsNamespace(subject, trace);
  }

  @Override
  public @Nullable Remainder remainderFor(Subject sample) {
    if (match.isExact()
        || !match.exclusions().isEmpty()
        || !match.objectSelector().selectsEverything()) {
      return null;
    }
    for (ResourceRule rule : match.rules()) {
      if (rule.operations().contains(sample.operation())
          && rule.admitsEveryObject()
          && rule.covers(sample.group(), sample.version(), sample.plurals(), "")) {
        LabelSelector namespaces = match.namespaceSelector();
        return namespaces.selectsEverything()
            ? Remainder.NOTHING
            : new Remainder(namespaces.toJson());
      }
    }
    return null;
  }

  private @Nullable ResourceRule find(
      List<ResourceRule> candidates, boolean includes, Subject subject) {
    for (int i = 0; i < candidates.size(); i++) {
      ResourceRule rule = candidates.get(i);
      if (rule.operations().contains(subject.operation())
          && coversResource(rule, subject)
          && (rule.admitsEveryObject() || admits(rule, includes, subject))) {
        return rule;
      }
    }
    return null;
  }

  // The API server converts a request to the version that a webhook asked for, and keeps what the
  // client used in `requestResource`.
  private boolean coversResource(ResourceRule rule, Subject subject) {
    JsonNode original = subject.request().envelope().get("requestResource");
    if ((original == null || !match.isExact())
        && rule.covers(
            subject.group(), subject.version(), subject.plurals(), subject.subresource())) {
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
    LabelSelector selector = match.objectSelector();
    if (selector.selectsEverything()) {
      return true;
    }
    JsonNode old = subject.request().oldObject();
    // Taking the label off does not take an update out of the policy's sight.
    return selects("objectSelector", selector, labelsOf(subject.resource(), subject), trace)
        || (old != null
            && selects(
                "objectSelector, on the old object", selector, labelsOf(old, subject), trace));
  }

  /** Returns whether the selectors would have picked the old object of an update, on its own. */
  public boolean selectedOldObject(Subject subject) {
    JsonNode old = subject.request().oldObject();
    return old != null && match.objectSelector().matches(labelsOf(old, subject));
  }

  private JsonNode labelsOf(JsonNode object, Subject subject) {
    JsonNode owner = object;
    for (String step : templatePath.apply(subject)) {
      owner = owner.path(step);
    }
    return owner.path("metadata").path("labels");
  }

  private boolean selectsNamespace(Subject subject, Trace trace) {
    LabelSelector selector = match.namespaceSelector();
    if (selector.selectsEverything() || (subject.namespace().isEmpty() && !subject.isNamespace())) {
      return true;
    }
    JsonNode labels = subject.isNamespace() ? subject.labels() : subject.namespaceLabels();
    if (!labels.has(NAME_LABEL)) {
      // The API server gives every Namespace this label, which a manifest or a stand-in may lack.
      labels =
          Json.shallowCopy(labels)
              .put(NAME_LABEL, subject.isNamespace() ? subject.name() : subject.namespace());
    }
    return selects("namespaceSelector", selector, labels, trace);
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

  /**
   * A manifest may leave the namespace out, so there the kind decides. If that is unknown, a
   * namespace that was filled in may bring the resource under a policy, but never keeps it out.
   */
  private static boolean admits(ResourceRule rule, boolean includes, Subject subject) {
    boolean ifNamespaced = rule.admits(subject.request().name(), true);
    boolean ifNot = rule.admits(subject.request().name(), false);
    boolean isAssumed =
        subject.resource().path("metadata").path("namespace") instanceof AssumedNamespace;
    if (ifNamespaced == ifNot
        || subject.request().envelope().has("resource")
        || (!subject.namespace().isEmpty() && !isAssumed)) {
      return subject.namespace().isEmpty() ? ifNot : ifNamespaced;
    }
    // A kind is guessed to be namespaced only if one of its resources states a namespace.
    Optional<ApiResource> kind =
        subject
            .environment()
            .settings()
            .kinds()
            .byKind(subject.group(), subject.kind())
            .filter(known -> !known.isGuess() || known.isNamespaced());
    if (kind.isPresent()) {
      return kind.get().isNamespaced() ? ifNamespaced : ifNot;
    }
    if (isAssumed && ifNamespaced == includes) {
      return ifNamespaced;
    }
    throw new AbortException(
        "the rule needs the scope of "
            + subject.kind()
            + "."
            + subject.group()
            + ", which the engine's `discovery` does not know; give its CustomResourceDefinition");
  }

  private static void explain(Trace trace, String sentence, Subject subject) {
    if (trace.isOn()) {
      String request =
          subject.operation()
              + " "
              + (subject.group().isEmpty() ? "" : subject.group() + "/")
              + subject.version()
              + " "
              + new ResourceRule.Resource(subject.plural(), subject.subresource())
              + " "
              + subject.request().name();
      trace.step(Explanation.Kind.MATCH, sentence, TextNode.valueOf(request.strip()));
    }
  }

  @Override
  public List<KindTrigger> triggers() {
    return triggersOf(match.rules());
  }

  @Override
  public List<KindTrigger> writtenTriggers() {
    return triggersOf(written);
  }

  private static List<KindTrigger> triggersOf(List<ResourceRule> rules) {
    if (rules.isEmpty()) {
      return List.of(KindTrigger.EVERYTHING);
    }
    List<KindTrigger> triggers = new ArrayList<>();
    for (ResourceRule rule : rules) {
      for (String group : rule.groups()) {
        for (String version : rule.versions()) {
          for (ResourceRule.Resource resource : rule.resources()) {
            triggers.add(
                new KindTrigger(
                    group,
                    version,
                    ResourceRule.ANY,
                    resource.plural(),
                    resource.subresource(),
                    rule.operations(),
                    Set.of()));
          }
        }
      }
    }
    return triggers;
  }
}
