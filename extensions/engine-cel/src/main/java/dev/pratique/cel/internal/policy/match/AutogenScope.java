package dev.pratique.cel.internal.policy.match;

import dev.pratique.cel.internal.language.References;
import dev.pratique.cel.internal.policy.model.AutogenSpec;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.MatchResources;
import dev.pratique.cel.internal.policy.model.ResourceRule;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Decides which Pod controllers a policy is extended to.
 *
 * <p>A policy is extended when it names {@code pods} in a way that can be said of a template too.
 * Names cannot, since a Pod's name is made later. A policy that names a controller itself has made
 * its own arrangement. One that is about other kinds as well and asks which kind it sees would take
 * a controller for one of those. Extending a mutation restarts workloads, so where Kyverno would
 * not do so, the policy has to list the controllers.
 */
final class AutogenScope {
  private static final List<List<String>> KIND_TESTS =
      List.of(
          List.of("object", "kind"),
          List.of("oldObject", "kind"),
          List.of("request", "kind"),
          List.of("request", "resource"),
          List.of("request", "requestKind"),
          List.of("request", "requestResource"),
          List.of("request", "object", "kind"));

  private AutogenScope() {}

  static List<PodControllers.Controller> controllers(
      MatchResources match, AutogenSpec autogen, List<CelText> expressions, boolean mutates) {
    List<PodControllers.Controller> wanted = wanted(autogen);
    boolean isListed = autogen.controllers().isPresent();
    boolean hasOtherKinds =
        match.rules().stream()
            .flatMap(rule -> rule.resources().stream())
            .anyMatch(each -> !each.plural().equals("pods"));
    boolean applies =
        !podRules(match).isEmpty()
            && match.exclusions().stream().noneMatch(rule -> rule.covers("", "v1", "pods", ""))
            && !namesAController(match)
            && !(hasOtherKinds && expressions.stream().anyMatch(AutogenScope::asksForTheKind))
            && (isListed
                || !mutates
                || (!hasOtherKinds && match.objectSelector().selectsEverything()));
    if (!applies && isListed && !wanted.isEmpty()) {
      autogen
          .field()
          .warning(
              Code.SUSPICIOUS,
              "autogen does not apply to this policy",
              "match `pods` without names, exclusions or controllers, in a policy of their own");
    }
    return applies ? wanted : List.of();
  }

  /** Returns the entries that are about Pods whatever their names. */
  static List<ResourceRule> podRules(MatchResources match) {
    return match.rules().stream()
        .filter(
            rule ->
                rule.names().isEmpty()
                    && rule.coversApi("", "v1")
                    && rule.resources().contains(new ResourceRule.Resource("pods", "")))
        .toList();
  }

  /** As in Kyverno, the CEL kinds leave ReplicationControllers out. */
  private static List<PodControllers.Controller> wanted(AutogenSpec autogen) {
    List<PodControllers.Controller> known =
        PodControllers.ALL.stream()
            .filter(each -> !each.group().isEmpty())
            .sorted(Comparator.comparing(PodControllers.Controller::group))
            .toList();
    List<String> plurals = known.stream().map(PodControllers.Controller::plural).toList();
    for (Field listed : autogen.field().elements()) {
      if (!plurals.contains(listed.text())) {
        listed.warning(
            Code.SUSPICIOUS,
            "`" + listed.text() + "` is not a controller that autogen knows",
            "use " + String.join(", ", plurals));
      }
    }
    List<String> names = autogen.controllers().orElse(plurals);
    return known.stream().filter(each -> names.contains(each.plural())).toList();
  }

  // A controller in the wrong group counts too: its author meant to name it.
  private static boolean namesAController(MatchResources match) {
    return match.rules().stream()
        .flatMap(rule -> rule.resources().stream())
        .anyMatch(
            resource ->
                resource.plural().equals(ResourceRule.ANY)
                    || PodControllers.ALL.stream()
                        .anyMatch(each -> each.plural().equals(resource.plural())));
  }

  private static boolean asksForTheKind(CelText expression) {
    return References.free(expression.text()).stream()
        .anyMatch(
            reference ->
                KIND_TESTS.stream()
                    .anyMatch(test -> Collections.indexOfSubList(reference.path(), test) == 0));
  }
}
