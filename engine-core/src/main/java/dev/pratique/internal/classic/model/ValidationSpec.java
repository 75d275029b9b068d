package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** A rule's {@code validate}. */
public record ValidationSpec(
    Field source,
    Field message,
    FailureActionSpec failureAction,
    boolean allowsExistingViolations,
    CheckSpec check)
    implements RuleSpec.Body {
  private static final List<String> FORMS =
      List.of(
          "pattern",
          "anyPattern",
          "deny",
          LoopSpec.FIELD,
          "podSecurity",
          "cel",
          "manifests",
          "assert");

  static ValidationSpec read(Field validate) {
    Fields.requireAtMostOne(validate, FORMS, "put it in a rule of its own");
    return new ValidationSpec(
        validate,
        validate.get("message"),
        FailureActionSpec.read(
            validate.get("failureAction"), validate.get("failureActionOverrides")),
        validate.get("allowExistingViolations").booleanOr(true),
        checkOfRule(validate));
  }

  private static CheckSpec checkOfRule(Field validate) {
    if (validate.get("cel").isPresent()) {
      return CelSpec.read(validate.get("cel"));
    }
    if (validate.get("manifests").isPresent()) {
      return ManifestsSpec.read(validate.get("manifests"));
    }
    if (validate.get("podSecurity").isPresent()) {
      return PodSecuritySpec.read(validate.get("podSecurity"));
    }
    Field tree = validate.get("assert");
    return tree.hasContent()
        ? new CheckSpec.Assert(tree, tree.get("object"), tree.get("oldObject"))
        : check(validate, 0);
  }

  /** Reads the forms that a loop can have too. */
  private static CheckSpec check(Field owner, int depth) {
    Field deny = owner.get("deny");
    if (deny.isPresent()) {
      return new CheckSpec.Deny(deny, ConditionBlock.read(deny.get("conditions")));
    }
    if (owner.get("pattern").isPresent()) {
      return new CheckSpec.Pattern(owner.get("pattern"));
    }
    if (owner.get("anyPattern").isPresent()) {
      return new CheckSpec.AnyPattern(owner.get("anyPattern"));
    }
    Field loops = owner.get(LoopSpec.FIELD);
    if (!loops.isPresent()) {
      owner.error(
          Code.MISSING_FIELD,
          depth == 0 ? "`validate` checks nothing" : "the `foreach` entry checks nothing",
          "add one of `pattern`, `anyPattern`, `deny` and `foreach`");
    }
    return new CheckSpec.ForEach(loops, Fields.each(loops, entry -> loop(entry, depth)));
  }

  private static CheckSpec.ForEach.Entry loop(Field entry, int depth) {
    // Kyverno does not look into nested loops when it loads a policy.
    if (depth == 0) {
      Fields.requireAtMostOne(entry, FORMS, "put it in an entry of its own");
    }
    return new CheckSpec.ForEach.Entry(LoopSpec.read(entry, depth), check(entry, depth + 1));
  }
}
