package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.stream.Stream;

/** A rule that changes the requested resource. It passes if it did, and else is skipped. */
public final class MutateRule implements ClassicBody {
  private final RulePatch mutation;
  private final List<Template> unread;

  private MutateRule(RulePatch mutation, List<Template> unread) {
    this.unread = unread;
    this.mutation = mutation;
  }

  public static ClassicBody compile(RuleSpec rule, PatchSpec patch, ClassicToolchain toolchain) {
    return new MutateRule(
        RulePatch.compile(rule, patch, toolchain),
        patch instanceof PatchSpec.ForEach ? List.of() : unread(rule, toolchain));
  }

  /**
   * Without {@code foreach}, Kyverno substitutes the whole rule before it patches. So a variable
   * has to resolve even in a context entry that nothing reads, or after the first true condition of
   * {@code any}.
   */
  private static List<Template> unread(RuleSpec rule, ClassicToolchain toolchain) {
    return Stream.concat(
            rule.context().stream().map(ContextEntry::source),
            rule.preconditions().any().stream()
                .flatMap(List::stream)
                .skip(1)
                .map(ConditionSpec::source))
        .map(
            part ->
                toolchain
                    .templates()
                    .compile(part.reportingTo(reportedElsewhere -> {}), rule.source()))
        .filter(template -> template.constant() == null)
        .toList();
  }

  @Override
  public Outcome evaluate(ClassicContext context) {
    try {
      for (int i = 0; i < unread.size(); i++) {
        unread.get(i).render(context.scope());
      }
    } catch (EvaluationException e) {
      throw Patch.substitutionFailed(e);
    }
    JsonNode resource = context.resource();
    JsonNode patched = mutation.apply(resource, context.scope(), context, null);
    return Json.same(patched, resource)
        ? mutation.unchanged()
        : RulePatch.changed(patched).withPatched(patched);
  }
}
