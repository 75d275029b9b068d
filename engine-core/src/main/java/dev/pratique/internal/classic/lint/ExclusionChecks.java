package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.kind.ControlScope;
import java.util.Set;

/** Checks an exclusion of a Pod Security control. */
final class ExclusionChecks {
  private static final Set<String> RESTRICTED_ONLY =
      Set.of(
          "Volume Types",
          "Privilege Escalation",
          "Running as Non-root",
          "Running as Non-root user");

  private ExclusionChecks() {}

  /** Checks an exclusion in a rule. */
  static void checkInRule(PodSecuritySpec.ControlExclusion exclusion, String level) {
    // The pointer is /spec/rules/N/validate/podSecurity/exclude/M.
    String rule = exclusion.source().parent().parent().parent().parent().key();
    check(exclusion, level, "spec.rules[" + rule + "].podSecurity.exclude", Field::error);
  }

  /** Checks an exclusion in an exception, which only Kyverno's webhook looks at. */
  static void checkInException(PodSecuritySpec.ControlExclusion exclusion) {
    check(exclusion, "restricted", "spec.podSecurity", Field::warning);
  }

  private static void check(
      PodSecuritySpec.ControlExclusion exclusion,
      String level,
      String list,
      FindingReporter severity) {
    Field control = exclusion.controlName();
    String name = "`" + control.text() + "`";
    ControlScope scope = ControlScope.of(control.text());
    Field images = exclusion.images().source();
    String path = list + "[" + exclusion.source().key() + "].";
    String invalid = path + "controlName: Invalid value: \"" + control.text() + "\": ";
    if (level.equals("baseline") && RESTRICTED_ONLY.contains(control.text())) {
      severity.report(
          control,
          Code.INVALID_VALUE,
          name + " is not a control of the baseline level",
          "remove the exclusion");
    } else if (scope == ControlScope.CONTAINERS && !images.hasContent()) {
      severity.report(
          exclusion
              .source()
              .refusedInCluster(
                  invalid + "exclude.images must be specified for the container level control"),
          Code.MISSING_FIELD,
          name + " is about containers, so it needs `images`",
          "write `images: [\"*\"]` for all containers");
    } else if (scope == ControlScope.POD && images.hasContent()) {
      severity.report(
          images.refusedInCluster(),
          Code.CONFLICTING_FIELDS,
          name + " is about the whole Pod, so it takes no `images`",
          "remove them");
    }
    if (exclusion.restrictedField().hasContent() == exclusion.values().isEmpty()) {
      String missing = exclusion.values().isEmpty() ? "values" : "restrictedField";
      severity.report(
          exclusion
              .source()
              .refusedInCluster(path + missing + ": Forbidden: " + missing + " is required"),
          Code.MISSING_FIELD,
          "`restrictedField` and `values` only work together",
          "give both or neither");
    }
  }
}
