package dev.pratique.internal.extension;

import java.util.List;

/** A policy exception of either dialect. */
public interface Exemption extends Attachment {
  /** Returns the name that results list. */
  String name();

  /** Returns whether it covers this request. */
  boolean covers(RuleContext context);

  /**
   * Returns true if it lifts the whole rule, and false if the body gets it through {@link
   * RuleContext#exemptions}.
   */
  boolean lifts(CompiledRule rule);

  /**
   * Returns the result of a rule that was lifted by these exceptions, of which this is the first.
   */
  Outcome skipped(List<Exemption> lifting, RuleContext context);
}
