package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A ClusterPolicy's rule with {@code validate.cel}. */
public record CelRuleSpec(
    String name,
    @Nullable ParamKind paramKind,
    @Nullable ParamRef paramRef,
    List<NamedExpression> preconditions,
    List<NamedExpression> variables,
    List<Validation> validations,
    List<NamedExpression> auditAnnotations) {

  public static CelRuleSpec read(Field rule) {
    Field cel = rule.get("validate").get("cel");
    if (cel.get("paramKind").isPresent() != cel.get("paramRef").isPresent()) {
      cel.error(
          Code.MISSING_FIELD,
          "`paramKind` and `paramRef` go together",
          "add the other, or remove this one");
    }
    return new CelRuleSpec(
        rule.get("name").text(),
        ParamKind.read(cel.get("paramKind")),
        ParamRef.read(cel.get("paramRef")),
        NamedExpression.readConditions(rule.get("celPreconditions")),
        NamedExpression.readVariables(cel.get("variables")),
        Validation.readAll(cel.get("expressions"), rule.get("validate").get("message").text()),
        NamedExpression.readAuditAnnotations(cel.get("auditAnnotations")));
  }

  /** Reads the {@code matchConditions} of a ClusterPolicy's webhook. */
  public static List<NamedExpression> readMatchConditions(Field list) {
    return NamedExpression.readConditions(list);
  }

  public List<CelText> expressions() {
    return Stream.concat(
            Stream.of(preconditions, variables, auditAnnotations)
                .flatMap(NamedExpression::expressionsOf),
            validations.stream().flatMap(Validation::expressions))
        .toList();
  }
}
