package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.value.wildcard.Wildcard;

/** Checks a PolicyException. Kyverno's command line takes any, so most findings are warnings. */
final class ExceptionChecks {
  private ExceptionChecks() {}

  static void check(Field spec, Toolchain toolchain) {
    Field match = spec.get("match");
    if (match.get("any").hasContent() && match.get("all").hasContent()) {
      match
          .get("all")
          .error(
              Code.CONFLICTING_FIELDS,
              "`all` cannot be used together with `any`",
              "keep one of them");
    } else if (match.isPresent()
        && !match.get("any").hasContent()
        && !match.get("all").hasContent()) {
      match.warning(
          Code.SUSPICIOUS, "the exception matches nothing", "add a filter under `any` or `all`");
    }
    for (Field entry : spec.get("exceptions").elements()) {
      Field policy = entry.get("policyName");
      if (policy.isPresent() && (policy.text().isEmpty() || Wildcard.isPattern(policy.text()))) {
        policy.warning(
            Code.SUSPICIOUS,
            "`" + policy.text() + "` is the name of no policy",
            "write `NAME` or `NAMESPACE/NAME` in full; only `ruleNames` take wildcards");
      }
    }
    if (spec.get("background").booleanOr(true)) {
      MatchChecks.userClauses(match).forEach(ExceptionChecks::needsUser);
      if (VariableChecks.mentionsUser(spec.get("conditions").json(), toolchain.templates())) {
        needsUser(spec.get("conditions"));
      }
    }
    for (Field exclusion : spec.get("podSecurity").elements()) {
      ExclusionChecks.check(exclusion, "restricted", Field::warning);
    }
  }

  private static void needsUser(Field field) {
    field.warning(
        Code.NEEDS_ADMISSION,
        "`" + field.key() + "` needs a user, and background processing has none",
        "set `spec.background: false`");
  }
}
