package dev.pratique.internal.evaluation;

import com.google.common.base.Suppliers;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.NativeTranslation;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.Unit;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.request.ResourceRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * The one implementation of {@link PolicySet}. It is put together when it is first used, so that a
 * burst of changes to a store pays for one index, and not for one per change.
 */
public final class CompiledSet implements PolicySet {
  private record Contents(List<CompiledPolicy> policies, List<Attachment> attachments) {
    static Contents of(List<Unit> units) {
      List<CompiledPolicy> policies = new ArrayList<>();
      List<Attachment> attachments = new ArrayList<>();
      for (Unit unit : units) {
        if (unit instanceof CompiledPolicy policy) {
          policies.add(policy);
        } else {
          attachments.add((Attachment) unit);
        }
      }
      policies.sort(Comparator.comparing(policy -> policy.namespace().isPresent()));
      return new Contents(policies, attachments);
    }
  }

  private final Settings settings;
  private final Supplier<List<Policy>> policies;
  private final Supplier<RuleIndex> index;
  private final Supplier<AttachmentIndex> attachments;

  public CompiledSet(Supplier<List<Unit>> units, Settings settings) {
    Supplier<Contents> contents = Suppliers.memoize(() -> Contents.of(units.get()));
    this.settings = settings;
    this.attachments = Suppliers.memoize(() -> new AttachmentIndex(contents.get().attachments()));
    this.policies = Suppliers.memoize(() -> List.copyOf(contents.get().policies()));
    this.index =
        Suppliers.memoize(
            () -> new RuleIndex(contents.get().policies(), contents.get().attachments()));
  }

  public Settings settings() {
    return settings;
  }

  @Override
  public List<Policy> policies() {
    return policies.get();
  }

  @Override
  public Decision evaluate(Request request, EvaluationOptions options) {
    return Evaluation.run(index.get(), settings, (ResourceRequest) request, options);
  }

  @Override
  public NativeTranslation translate(Policy policy) {
    CompiledPolicy compiled = (CompiledPolicy) policy;
    List<Attachment> attached =
        compiled.compiledRules().stream()
            .limit(1)
            .flatMap(rule -> attachments.get().of(rule).stream())
            .toList();
    return compiled.translate(attached, settings.clock().instant());
  }
}
