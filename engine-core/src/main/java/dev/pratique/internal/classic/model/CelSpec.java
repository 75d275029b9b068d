package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * A {@code validate.cel}.
 *
 * @param generate whether Kyverno is asked to make a ValidatingAdmissionPolicy of the rule
 */
public record CelSpec(
    Field source,
    List<NamedExpression> variables,
    List<Validation> expressions,
    List<AuditAnnotation> auditAnnotations,
    Optional<ParamKind> paramKind,
    Optional<ParamRef> paramRef,
    Flag generate)
    implements CheckSpec {

  /** A variable, one of {@code celPreconditions}, or one of a webhook's {@code matchConditions}. */
  public record NamedExpression(Field source, Field name, Field expression) {
    static NamedExpression read(Field entry) {
      return new NamedExpression(entry, entry.get("name"), entry.get("expression"));
    }
  }

  /** An expression that has to be true. */
  public record Validation(
      Field source, Field expression, Field message, Field messageExpression, Field reason) {}

  /** A value for the audit log. */
  public record AuditAnnotation(Field source, Field key, Field valueExpression) {}

  /** The kind of the resources that {@code params} stands for. */
  public record ParamKind(Field source, Field apiVersion, Field kind) {}

  /** Which resources {@code params} stands for. */
  public record ParamRef(
      Field source,
      Field name,
      Field namespace,
      Optional<SelectorSpec> selector,
      Field parameterNotFoundAction) {}

  static CelSpec read(Field cel) {
    return new CelSpec(
        cel,
        Fields.each(cel.get("variables"), NamedExpression::read),
        Fields.each(
            cel.get("expressions"),
            entry ->
                new Validation(
                    entry,
                    entry.get("expression"),
                    entry.get("message"),
                    entry.get("messageExpression"),
                    entry.get("reason"))),
        Fields.each(
            cel.get("auditAnnotations"),
            entry -> new AuditAnnotation(entry, entry.get("key"), entry.get("valueExpression"))),
        Fields.ifPresent(
            cel.get("paramKind"),
            kind -> new ParamKind(kind, kind.get("apiVersion"), kind.get("kind"))),
        Fields.ifPresent(
            cel.get("paramRef"),
            ref ->
                new ParamRef(
                    ref,
                    ref.get("name"),
                    ref.get("namespace"),
                    Fields.ifPresent(ref.get("selector"), SelectorSpec::read),
                    ref.get("parameterNotFoundAction"))),
        Flag.read(cel.get("generate"), false));
  }
}
