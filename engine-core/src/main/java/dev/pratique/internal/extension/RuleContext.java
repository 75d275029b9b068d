package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.request.Subject;
import java.util.ArrayList;
import java.util.List;

/** One run of one rule. Not thread-safe. */
public class RuleContext {
  private final CompiledRule rule;
  private final Subject subject;
  private final Action action;
  private final List<Attachment> attachments;
  private final List<Exemption> exemptions;

  public RuleContext(
      CompiledRule rule, Subject subject, Action action, List<Attachment> attachments) {
    this.rule = rule;
    this.subject = subject;
    this.action = action;
    this.attachments = attachments;
    this.exemptions = List.of();
  }

  protected RuleContext(RuleContext other, Subject subject, List<? extends Exemption> exemptions) {
    this.rule = other.rule;
    this.subject = subject;
    this.action = other.action;
    this.attachments = other.attachments;
    this.exemptions = List.copyOf(exemptions);
  }

  /** Returns the run of the same rule on another request, or another state of the resource. */
  public final RuleContext about(Subject other) {
    return new RuleContext(this, other, List.of());
  }

  /** Returns the same run with these as its {@link #exemptions}. */
  public final RuleContext withExemptions(List<? extends Exemption> partial) {
    return partial.isEmpty() ? this : new RuleContext(this, subject, partial);
  }

  public final CompiledRule rule() {
    return rule;
  }

  public final Subject subject() {
    return subject;
  }

  public final Environment environment() {
    return subject.environment();
  }

  /** Returns the resource as mutated so far; for a DELETE, the stored one. */
  public final JsonNode resource() {
    return subject.resource();
  }

  /** Returns what a failure of this rule does to this request. */
  public final Action action() {
    return action;
  }

  /** Returns the exceptions that cover this request and lift only a part of the rule. */
  public final List<Exemption> exemptions() {
    return exemptions;
  }

  /** Returns whether one of this rule's exceptions may be a tenant's. */
  public final boolean isConfined(Exemption exemption) {
    return attachments.stream()
        .anyMatch(
            attachment ->
                attachment instanceof ConfinedExemption confined
                    && confined.exemption().equals(exemption));
  }

  /** Returns the documents of a type that are attached to this rule, and reach this request. */
  public final <T> List<T> attachments(Class<T> type) {
    if (attachments.isEmpty()) {
      return List.of();
    }
    List<T> found = new ArrayList<>();
    for (Attachment attachment : attachments) {
      Attachment reaching =
          attachment instanceof ConfinedExemption confined
              ? confined.reaching(subject)
              : attachment;
      if (type.isInstance(reaching)) {
        found.add(type.cast(reaching));
      }
    }
    return found;
  }
}
