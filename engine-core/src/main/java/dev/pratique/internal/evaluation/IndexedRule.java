package dev.pratique.internal.evaluation;

import dev.pratique.Action;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rule's place in a policy set.
 *
 * @param order its rank among all: by stage, then policy, then as written
 * @param remainder what is left of matching in the {@link Plans plan} that holds this entry, where
 *     equal ones are one instance; null if all is
 */
record IndexedRule(
    int order,
    Stage stage,
    CompiledRule rule,
    List<Attachment> attachments,
    Matcher.@Nullable Remainder remainder,
    @Nullable Sifted sifted) {
  /** The rule's shortcut, whose demand is one bit of a sieve. */
  record Sifted(Sieve sieve, long bit, Outcome pass) {}

  CompiledPolicy policy() {
    return rule.policy();
  }

  RuleContext context(Subject subject, Action action) {
    return new RuleContext(rule, subject, action, attachments);
  }
}
