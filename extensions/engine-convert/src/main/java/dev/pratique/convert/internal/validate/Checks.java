package dev.pratique.convert.internal.validate;

import dev.pratique.Operation;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.query.Conditions;
import dev.pratique.convert.internal.query.Queries;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.LoopSpec;
import dev.pratique.internal.classic.model.ManifestsSpec;
import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates a rule's {@code validate} into validations. */
public final class Checks {
  private final RuleSpec rule;
  private final ValidationSpec spec;
  private final boolean errorsObject;

  /** Takes whether an error denies what a failure would. */
  public Checks(RuleSpec rule, ValidationSpec spec, boolean errorsObject) {
    this.rule = rule;
    this.spec = spec;
    this.errorsObject = errorsObject;
  }

  /** Takes the exceptions that lift single controls of a Pod Security rule. */
  public List<Validation> translate(Scope scope, List<PodSecurity.Excuse> excuses) {
    CheckSpec check = spec.check();
    if (check instanceof PodSecuritySpec standard) {
      return isDeletion(scope) ? List.of() : PodSecurity.validations(standard, excuses, scope);
    } else if (check instanceof CelSpec cel) {
      return WrittenCel.validations(cel, spec.message(), scope.view());
    } else if (check instanceof CheckSpec.Assert || check instanceof ManifestsSpec) {
      throw UnconvertibleException.at(
          check.source(),
          "`" + check.source().key() + "` has no counterpart in the CEL kinds",
          check instanceof ManifestsSpec
              ? "keep the rule, or verify the signature before the manifest is applied"
              : "write it as a `pattern` or a `deny`, which are converted");
    }
    List<Validation> validations = new ArrayList<>();
    if (check instanceof CheckSpec.Deny deny) {
      validations.addAll(denials(deny.conditions(), scope));
    } else if (check instanceof CheckSpec.ForEach loops) {
      loops
          .entries()
          .forEach(
              entry ->
                  validations.add(
                      new Validation(loop(entry, scope, null), loopMessage(entry, scope))));
    } else {
      Cel ok = passes(check, scope, null);
      Cel nulls = Quantifiers.keeping(ok, Patterns::isNullGuard);
      validations.add(
          new Validation(
              nulls.equals(Cel.TRUE)
                  ? ok
                  : Quantifiers.keeping(ok, part -> !Patterns.isNullGuard(part)),
              message(List.of(), scope)));
      validations.add(
          new Validation(
              nulls,
              Cel.of("A map that this policy checks is null. Fill it in, or leave it out.")));
    }
    return validations.stream().filter(each -> !each.test().equals(Cel.TRUE)).toList();
  }

  private static boolean isDeletion(Scope scope) {
    return scope.view().operations().equals(Set.of(Operation.DELETE));
  }

  /** Each condition of {@code any} is a reason of its own. */
  private List<Validation> denials(ConditionBlock block, Scope scope) {
    if (block.any().isPresent() && !block.hasEmptyAny() && block.all().isEmpty()) {
      return block.any().get().stream()
          .map(
              each ->
                  new Validation(
                      Conditions.holds(each, scope).not(), message(List.of(each), scope)))
          .toList();
    }
    return List.of(
        new Validation(Conditions.holds(block, scope).not(), message(block.all(), scope)));
  }

  private Cel passes(CheckSpec check, Scope scope, @Nullable Place element) {
    if (check instanceof CheckSpec.Deny deny) {
      return Conditions.holds(deny.conditions(), scope).not();
    } else if (check instanceof CheckSpec.ForEach loops) {
      return Logic.and(loops.entries().stream().map(entry -> loop(entry, scope, element)).toList());
    } else if (element == null && isDeletion(scope)) {
      return Cel.TRUE;
    }
    if (check.source().json().isTextual()) {
      throw UnconvertibleException.at(
          check.source(),
          "the pattern is the value of a variable",
          "write the pattern into the rule");
    }
    Place target = element != null ? element : scope.view().subject();
    List<Patterns.Result> results =
        check.patterns().stream()
            .map(pattern -> new Patterns(scope, errorsObject).match(pattern, target))
            .toList();
    return results.size() == 1
        ? results.get(0).ok()
        : Logic.or(results.stream().map(Patterns.Result::passes).toList())
            .or(
                Logic.and(
                    results.stream().map(result -> result.skips().and(result.ok())).toList()));
  }

  private Cel loop(CheckSpec.ForEach.Entry entry, Scope scope, @Nullable Place outer) {
    return Queries.of(entry.loop().list(), scope, false)
        .test(
            list ->
                elements(list, scope).all(element -> elementPasses(entry, element, scope, outer)),
            Cel.TRUE);
  }

  /** Any value other than a list is a list of one. */
  private static Items elements(Value list, Scope scope) {
    if (list.type().is(Type.Sort.UNKNOWN)) {
      Cel one = Literals.flattened(List.of(list.cel()));
      return Items.of(
          Place.of(one, list.type(), list.origin(), list.place().name()), scope.locals());
    }
    return (list.type().is(Type.Sort.LIST) ? list : Templates.list(List.of(list)))
        .items(scope.locals());
  }

  private Cel elementPasses(
      CheckSpec.ForEach.Entry entry, Value element, Scope scope, @Nullable Place outer) {
    LoopSpec loop = entry.loop();
    Scope inner = scope.inside(loop, element, null);
    boolean narrows =
        loop.elementScope().isOn() && element.type().is(Type.Sort.MAP, Type.Sort.UNKNOWN);
    Cel passes = passes(entry.body(), inner, narrows ? element.place() : outer);
    return Conditions.holdsOnOptionalFields(loop.preconditions(), inner).not().orElse(passes);
  }

  /** A message that names an element is about the first that fails. */
  private Cel loopMessage(CheckSpec.ForEach.Entry entry, Scope scope) {
    List<ConditionSpec> reasons =
        entry.body() instanceof CheckSpec.Deny deny && deny.conditions().conditions().size() == 1
            ? deny.conditions().conditions()
            : List.of();
    String text = messageText(reasons);
    boolean readsElement =
        text.contains("element")
            || entry.loop().context().stream().anyMatch(each -> text.contains(each.name().text()));
    if (!text.contains("{{") || !readsElement) {
      return message(reasons, scope);
    }
    return orAsWritten(
        text,
        scope,
        () ->
            elements(Queries.of(entry.loop().list(), scope, false).asPresent(), scope)
                .filter(element -> elementPasses(entry, element, scope, null).not())
                .map(
                    element ->
                        Value.of(
                            Templates.message(text, scope.inside(entry.loop(), element, null)),
                            Type.TEXT))
                .list()
                .index(Cel.of(0), false));
  }

  private Cel message(List<ConditionSpec> reasons, Scope scope) {
    String text = messageText(reasons);
    return orAsWritten(text, scope, () -> Templates.message(text, scope));
  }

  private String messageText(List<ConditionSpec> reasons) {
    String text =
        Stream.concat(Stream.of(spec.message()), reasons.stream().map(ConditionSpec::message))
            .map(part -> part.text().strip())
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    return text.isEmpty() ? "rule " + rule.name().text() + " failed" : text;
  }

  /** A message decides nothing, so one that cannot be translated does not hold the rule back. */
  private static Cel orAsWritten(String text, Scope scope, Supplier<Cel> translation) {
    try {
      return translation.get();
    } catch (UnconvertibleException | EvaluationException e) {
      scope
          .draft()
          .notes()
          .add("Its message keeps a variable as plain text: " + e.getMessage() + ".");
      return Cel.of(text);
    }
  }
}
