package dev.pratique.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.PolicyStore;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;

/** The one implementation of {@link PolicyEngine}. */
record Engine(Toolchain toolchain) implements PolicyEngine {
  private record Compiled(PolicySet policies, List<Diagnostic> diagnostics)
      implements Compilation {}

  @Override
  public Compilation compile(Manifests... sources) {
    Batch batch = Batch.compile(List.of(sources), toolchain, List.of());
    return new Compiled(new CompiledSet(batch.units(), toolchain.settings()), batch.diagnostics());
  }

  @Override
  public PolicyStore newStore() {
    return new Store(toolchain);
  }

  @Override
  public JsonNode query(String expression, JsonNode input) {
    try {
      return toolchain
          .templates()
          .expressions()
          .compile(expression)
          .search(input, Environment.of(toolchain.settings()));
    } catch (EvaluationException | AbortException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
