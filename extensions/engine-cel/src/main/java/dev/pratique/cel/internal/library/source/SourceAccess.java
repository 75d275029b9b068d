package dev.pratique.cel.internal.library.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.internal.extension.RuleContext;

/** What the functions that read data sources need from the policy that calls them. */
public interface SourceAccess extends EvaluationInputs {
  RuleContext context();

  /** Throws if the expression that is running may read no source at all. */
  default void requireRightToRead() {}

  /** Notes a stored resource that an expression has read. */
  void noteFetched(JsonNode resource);
}
