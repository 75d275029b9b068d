package dev.pratique.internal.engine;

import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.internal.evaluation.Evaluation;
import dev.pratique.internal.evaluation.RuleIndex;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.Unit;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.request.ResourceRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The one implementation of {@link PolicySet}. */
public final class CompiledSet implements PolicySet {
  private final Settings settings;
  private final List<Policy> policies;
  private final RuleIndex index;

  CompiledSet(List<Unit> units, Settings settings) {
    List<CompiledPolicy> ordered = new ArrayList<>();
    List<Attachment> attachments = new ArrayList<>();
    for (Unit unit : units) {
      if (unit instanceof CompiledPolicy policy) {
        ordered.add(policy);
      } else {
        attachments.add((Attachment) unit);
      }
    }
    ordered.sort(Comparator.comparing(policy -> policy.namespace().isPresent()));
    this.settings = settings;
    this.policies = List.copyOf(ordered);
    this.index = new RuleIndex(ordered, attachments);
  }

  public Settings settings() {
    return settings;
  }

  @Override
  public List<Policy> policies() {
    return policies;
  }

  @Override
  public Decision evaluate(Request request, EvaluationOptions options) {
    return Evaluation.run(index, settings, (ResourceRequest) request, options);
  }
}
