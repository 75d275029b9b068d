package dev.pratique.internal.classic.lint.schema;

import dev.pratique.Limits;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.model.LoopSpec;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.TargetSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.ArrayList;
import java.util.List;

/**
 * Walks the documents of the classic kinds, and gives each part to its lint with the right type.
 */
public final class RuleLint {
  private static final String RESOURCE = "the resource";

  /** What a pattern is matched with. */
  private record Matched(FieldType type, String name) {}

  private final KindLint kinds;
  private final Limits limits;
  private final Toolchain toolchain;

  public RuleLint(ResourceSchemas schemas, Toolchain toolchain) {
    this.kinds = new KindLint(schemas);
    this.toolchain = toolchain;
    this.limits = toolchain.settings().limits();
  }

  public void check(PolicySpec policy) {
    policy.rules().forEach(this::check);
  }

  public void check(CleanupSpec policy) {
    kinds.check(policy.exclude());
    VariableLint.ofRequest(FieldType.UNKNOWN, limits)
        .with("target", checkMatch(policy.match()))
        .with(policy.context())
        .check(policy.conditions());
  }

  public void check(ExceptionSpec exception) {
    VariableLint.ofRequest(checkMatch(exception.match()), limits).check(exception.conditions());
  }

  private FieldType checkMatch(MatchBlock match) {
    kinds.check(match);
    return kinds.typeOf(match.kinds());
  }

  private void check(RuleSpec rule) {
    kinds.check(rule.exclude());
    FieldType object = checkMatch(rule.match());
    VariableLint scope = VariableLint.ofRequest(object, limits).with(rule.context());
    scope.check(rule.preconditions());
    if (rule.body() instanceof ValidationSpec validation) {
      check(validation.check(), new Matched(object, RESOURCE), scope);
      if (validation.check() instanceof CelSpec cel) {
        toolchain
            .cel(cel.source())
            .ifPresent(support -> support.lintValidation(rule.source(), object));
      } else {
        scope.checkTexts(validation.message());
      }
      if (validation.check() instanceof CheckSpec.Pattern && rule.preconditions().isEmpty()) {
        checkControllers(rule.match().kinds(), validation.check().source());
      }
    } else if (rule.body() instanceof MutationSpec mutation) {
      check(mutation, object, scope);
    } else if (rule.body() instanceof GenerationSpec generation) {
      generation.entries().forEach(entry -> check(entry, scope));
    }
    for (ImageCheckSpec images : rule.imageChecks()) {
      images.source().get("imageReferences").elements().forEach(TextLint::checkWildcard);
    }
  }

  /** Naming a controller beside Pod switches autogen off, and its fields are not a Pod's. */
  private void checkControllers(List<Field> named, Field pattern) {
    if (named.stream().noneMatch(kind -> kind.text().equals("Pod"))) {
      return;
    }
    for (Field kind : named) {
      if (PodControllers.ofKind(kind.text()).isPresent()) {
        FieldType spec = kinds.typeOf(List.of(kind)).field("spec").orElse(FieldType.UNKNOWN);
        List<String> keys =
            pattern.entries().stream()
                .filter(entry -> Anchor.parse(entry.key()).name().equals("spec"))
                .flatMap(entry -> entry.entries().stream())
                .map(entry -> Anchor.parse(entry.key()).name())
                .toList();
        if (!keys.isEmpty() && keys.stream().allMatch(key -> spec.field(key).isEmpty())) {
          kind.warning(
              Code.SUSPICIOUS,
              "a " + kind.text() + " has no `spec." + keys.get(0) + "`, which the pattern checks",
              "name only `Pod`: the rule is then applied to the Pod template of each controller");
        }
      }
    }
  }

  private void check(CheckSpec check, Matched subject, VariableLint scope) {
    if (check instanceof CheckSpec.Deny deny) {
      scope.check(deny.conditions());
    } else if (check instanceof CheckSpec.ForEach loops) {
      for (CheckSpec.ForEach.Entry entry : loops.entries()) {
        FieldType element = elementOf(entry.loop(), scope);
        check(
            entry.body(),
            subjectOf(entry.loop(), element, subject),
            enter(entry.loop(), element, scope));
      }
    }
    for (Field pattern : check.patterns()) {
      TreeLint.PATTERN.check(pattern, subject.type, subject.name);
      scope.checkTexts(pattern);
    }
  }

  private static Matched subjectOf(LoopSpec loop, FieldType element, Matched outer) {
    return loop.elementScope().isOn() && !element.isScalar()
        ? new Matched(element, "an element of the list")
        : outer;
  }

  private static FieldType elementOf(LoopSpec loop, VariableLint scope) {
    FieldType list = scope.checkQuery(loop.list());
    return list.isList()
        ? list.element().orElseThrow()
        : list.element().isEmpty() ? list : FieldType.UNKNOWN;
  }

  private static VariableLint enter(LoopSpec loop, FieldType element, VariableLint outer) {
    VariableLint inner =
        outer
            .with("element", element)
            .with("element" + loop.depth(), element)
            .with("elementIndex" + loop.depth(), FieldType.UNKNOWN)
            .with(loop.context());
    inner.check(loop.preconditions());
    return inner;
  }

  private void check(MutationSpec mutation, FieldType object, VariableLint outer) {
    List<FieldType> targets = new ArrayList<>();
    VariableLint scope = outer;
    for (TargetSpec target : mutation.targets()) {
      FieldType type = kinds.check(target.apiVersion(), target.kind());
      targets.add(type);
      outer.checkTexts(target.name());
      outer.checkTexts(target.namespace());
      scope = scope.with("target", type).with(target.context());
      scope.check(target.preconditions());
    }
    FieldType patched = targets.isEmpty() ? object : FieldType.anyOf(targets);
    check(mutation.patch(), patched, targets.isEmpty() ? scope : scope.with("target", patched));
  }

  private void check(PatchSpec patch, FieldType patched, VariableLint scope) {
    if (patch instanceof PatchSpec.ForEach loops) {
      for (PatchSpec.ForEach.Entry entry : loops.entries()) {
        check(entry.body(), patched, enter(entry.loop(), elementOf(entry.loop(), scope), scope));
      }
    } else if (patch instanceof PatchSpec.Merge) {
      TreeLint.CONTENT.check(patch.source(), patched, RESOURCE);
      scope.checkTexts(patch.source());
    } else if (patch instanceof PatchSpec.Operations) {
      JsonPatchLint.check(patch.source(), patched, limits);
      scope.checkTexts(patch.source());
    }
  }

  private void check(GenerationSpec.Entry entry, VariableLint outer) {
    VariableLint scope =
        entry.loop().map(loop -> enter(loop, elementOf(loop, outer), outer)).orElse(outer);
    FieldType generated = kinds.check(entry.apiVersion(), entry.kind());
    scope.checkTexts(entry.name());
    scope.checkTexts(entry.namespace());
    if (entry.content() instanceof GenerationSpec.Data data) {
      TreeLint.CONTENT.check(data.tree(), generated, RESOURCE);
      scope.checkTexts(data.tree());
    } else if (entry.content() instanceof GenerationSpec.Clone clone) {
      scope.checkTexts(clone.source());
    }
  }
}
