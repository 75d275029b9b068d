package dev.pratique.internal.evaluation;

import dev.pratique.Action;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;

/**
 * A rule's place in a policy set.
 *
 * @param order its rank among all: by stage, then policy, then as written
 * @param isDecidedByIndex whether it matches every request with no subresource that the index gives
 *     it for
 */
record IndexedRule(
    int order,
    Stage stage,
    CompiledRule rule,
    boolean isDecidedByIndex,
    List<Attachment> attachments) {
  CompiledPolicy policy() {
    return rule.policy();
  }

  RuleContext context(Subject subject, Action action) {
    return new RuleContext(rule, subject, action, attachments);
  }
}
