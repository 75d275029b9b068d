package dev.pratique.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.pratique.Compilation;
import dev.pratique.Limits;
import dev.pratique.Linter;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicyStore;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.evaluation.CompiledSet;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The one implementation of {@link PolicyEngine}. */
record Engine(KindRegistry kinds, Supplier<ExpressionCompiler> expressions)
    implements PolicyEngine {

  static Engine of(Settings settings) {
    return new Engine(
        new KindRegistry(new Toolchain(settings)),
        Suppliers.memoize(() -> new TemplateCompiler(settings).expressions()));
  }

  @Override
  public Compilation compile(Manifests... sources) {
    Batch batch = Batch.compile(List.of(sources), kinds, List.of());
    return new Compiled(new CompiledSet(batch::units, kinds.settings()), batch.diagnostics());
  }

  @Override
  public Linter linter(Manifests... definitions) {
    return SchemaLinter.of(kinds, List.of(definitions));
  }

  @Override
  public PolicyStore newStore() {
    return new Store(kinds);
  }

  @Override
  public Limits limits() {
    return kinds.settings().limits();
  }

  @Override
  public boolean compiles(String group, String kind) {
    return kinds.find(group, kind).isPresent();
  }

  @Override
  public Optional<String> deprecation(String group, String kind) {
    return kinds.find(group, kind).flatMap(PolicyKind::deprecation);
  }

  @Override
  public JsonNode query(String expression, JsonNode input) {
    try {
      return expressions.get().compile(expression).search(input, Environment.of(kinds.settings()));
    } catch (EvaluationException | AbortException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
