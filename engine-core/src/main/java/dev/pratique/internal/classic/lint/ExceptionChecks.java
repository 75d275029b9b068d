package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;

/** Checks a PolicyException. Kyverno's command line takes any, so the findings are warnings. */
final class ExceptionChecks {
  private ExceptionChecks() {}

  static void check(ExceptionSpec exception, TemplateCompiler templates) {
    MatchBlock match = exception.match();
    if (match.form() == MatchBlock.Form.DIRECT) {
      match
          .source()
          .warning(
              Code.SUSPICIOUS,
              "the exception matches nothing",
              "add a filter under `any` or `all`");
    }
    for (ExceptionSpec.Rules entry : exception.exceptions()) {
      Field policy = entry.policyName();
      if (policy.isPresent() && (policy.text().isEmpty() || Wildcard.isPattern(policy.text()))) {
        policy.warning(
            Code.SUSPICIOUS,
            "`" + policy.text() + "` is the name of no policy",
            "write `NAME` or `NAMESPACE/NAME` in full; only `ruleNames` take wildcards");
      }
    }
    if (exception.background()) {
      List<Field> needingUser = new ArrayList<>(match.userClauses());
      if (VariableChecks.mentionsUser(exception.conditions().source().json(), templates)) {
        needingUser.add(exception.conditions().source());
      }
      needingUser.forEach(
          field ->
              CommonChecks.reportNeedOfUser(field.refusedInCluster(), field.key(), Field::warning));
    }
    exception.podSecurity().forEach(ExclusionChecks::checkInException);
  }
}
