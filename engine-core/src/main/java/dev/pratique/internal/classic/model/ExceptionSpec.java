package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * A PolicyException of the group {@code kyverno.io}.
 *
 * @param source the whole document
 * @param podSecurity the controls that it lifts of a Pod Security rule; if none, the whole rule
 */
public record ExceptionSpec(
    Field source,
    Metadata metadata,
    List<Rules> exceptions,
    MatchBlock match,
    ConditionBlock conditions,
    List<PodSecuritySpec.ControlExclusion> podSecurity,
    boolean background) {

  /**
   * Some rules of one policy.
   *
   * @param policyName {@code NAME} or {@code NAMESPACE/NAME}
   * @param ruleNames may hold wildcards
   */
  public record Rules(Field source, Field policyName, TextList ruleNames) {}

  public static ExceptionSpec read(Field document) {
    Field spec = document.get("spec");
    return new ExceptionSpec(
        document,
        Metadata.read(document),
        Fields.each(
            spec.get("exceptions"),
            entry ->
                new Rules(entry, entry.get("policyName"), new TextList(entry.get("ruleNames")))),
        MatchBlock.readInException(spec.get("match")),
        ConditionBlock.read(spec.get("conditions")).withoutEmptyAny(),
        Fields.each(spec.get("podSecurity"), PodSecuritySpec.ControlExclusion::read),
        spec.get("background").booleanOr(true));
  }
}
