package dev.pratique.cel.internal.library.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.internal.extension.RuleContext;

/** What the functions that read data sources need from the policy that calls them. */
public interface SourceAccess extends EvaluationInputs {
  RuleContext context();

  /** Notes a stored resource that an expression has read. */
  void noteFetched(JsonNode resource);
}
