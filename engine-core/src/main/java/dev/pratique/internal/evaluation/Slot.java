package dev.pratique.internal.evaluation;

import dev.pratique.internal.evaluation.verdict.Stage;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Exemption;
import java.util.List;

/**
 * A rule's place in a policy set.
 *
 * @param order its rank among all slots: by stage, then policy, then as written
 * @param isDecidedByIndex whether it matches every request with no subresource that the index gives
 *     it for
 */
record Slot(
    int order,
    Stage stage,
    CompiledRule rule,
    boolean isDecidedByIndex,
    List<Attachment> attachments,
    List<Exemption> exemptions) {}
