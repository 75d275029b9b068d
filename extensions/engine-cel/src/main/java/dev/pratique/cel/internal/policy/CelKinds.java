package dev.pratique.cel.internal.policy;

import dev.pratique.cel.internal.policy.binding.Binding;
import dev.pratique.cel.internal.policy.lint.PolicyLint;
import dev.pratique.cel.internal.policy.model.BindingSpec;
import dev.pratique.cel.internal.policy.model.DeletingSpec;
import dev.pratique.cel.internal.policy.model.ExceptionSpec;
import dev.pratique.cel.internal.policy.model.GeneratingSpec;
import dev.pratique.cel.internal.policy.model.ImageValidatingSpec;
import dev.pratique.cel.internal.policy.model.MutatingAdmissionSpec;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import dev.pratique.cel.internal.policy.model.ValidatingAdmissionSpec;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.KindSchema;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.document.schema.SchemaTable;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.Toolchain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Lists the kinds of this module, each with its reader, its compiler and its semantics. */
final class CelKinds {
  static final String KYVERNO = "policies.kyverno.io";
  static final String KUBERNETES = "admissionregistration.k8s.io";

  private final List<PolicyKind> kinds = new ArrayList<>();

  private CelKinds() {}

  static List<PolicyKind> of(Toolchain toolchain) {
    PolicyCompiler compiler = new PolicyCompiler(toolchain);
    CelKinds all = new CelKinds();
    all.kyverno(
        "ValidatingPolicy",
        ValidatingSpec::read,
        compiler::validating,
        (spec, schemas) -> PolicyLint.check(spec.common(), spec.expressions(), schemas),
        KyvernoSemantics.VALIDATING);
    all.kyverno(
        "ImageValidatingPolicy",
        ImageValidatingSpec::read,
        compiler::imageValidating,
        (spec, schemas) ->
            PolicyLint.check(spec.validating().common(), spec.expressions(), schemas),
        KyvernoSemantics.IMAGE_VALIDATING);
    all.kyverno(
        "MutatingPolicy",
        MutatingSpec::read,
        compiler::mutating,
        (spec, schemas) ->
            PolicyLint.check(
                spec.common(), spec.expressions(), spec.mutations(), spec.targets(), schemas),
        KyvernoSemantics.MUTATING);
    all.kyverno(
        "GeneratingPolicy",
        GeneratingSpec::read,
        compiler::generating,
        (spec, schemas) -> PolicyLint.check(spec.common(), spec.expressions(), schemas),
        KyvernoSemantics.GENERATING);
    all.kyverno(
        "DeletingPolicy",
        DeletingSpec::read,
        compiler::deleting,
        (spec, schemas) -> PolicyLint.check(spec.common(), spec.expressions(), schemas),
        KyvernoSemantics.DELETING);
    all.kinds.add(attachment(KYVERNO, "PolicyException", ExceptionSpec::read, compiler::exception));
    all.kubernetes(
        "ValidatingAdmissionPolicy",
        ValidatingAdmissionSpec::read,
        compiler::validatingAdmission,
        (spec, schemas) -> PolicyLint.check(spec.common(), spec.expressions(), schemas));
    all.kubernetes(
        "MutatingAdmissionPolicy",
        MutatingAdmissionSpec::read,
        compiler::mutatingAdmission,
        (spec, schemas) ->
            PolicyLint.check(spec.common(), spec.expressions(), spec.mutations(), null, schemas));
    return List.copyOf(all.kinds);
  }

  /** Adds a kind and its namespaced form. */
  private <M> void kyverno(
      String name,
      Function<Field, M> reader,
      Function<M, CompiledPolicy.Builder> compiler,
      BiConsumer<M, ResourceSchemas> lint,
      Semantics semantics) {
    for (String form : List.of(name, "Namespaced" + name)) {
      kinds.add(
          PolicyKind.ofPolicies(KYVERNO, form, schema(KYVERNO, form), reader, compiler, semantics)
              .withLint(onModel(reader, lint)));
    }
  }

  /** Adds a kind and that of its bindings. */
  private <M> void kubernetes(
      String name,
      Function<Field, M> reader,
      Function<M, CompiledPolicy.Builder> compiler,
      BiConsumer<M, ResourceSchemas> lint) {
    kinds.add(
        PolicyKind.ofPolicies(
                KUBERNETES,
                name,
                schema(KUBERNETES, name),
                reader,
                compiler,
                new KubernetesSemantics(name))
            .withLint(onModel(reader, lint)));
    kinds.add(
        attachment(KUBERNETES, name + "Binding", BindingSpec::read, Binding::new)
            .withLint(onModel(BindingSpec::read, PolicyLint::check)));
  }

  private static <M> PolicyKind attachment(
      String group, String name, Function<Field, M> reader, Function<M, Attachment> compiler) {
    return PolicyKind.ofAttachments(group, name, schema(group, name), reader, compiler);
  }

  private static <M> BiConsumer<Field, ResourceSchemas> onModel(
      Function<Field, M> reader, BiConsumer<M, ResourceSchemas> lint) {
    return (document, schemas) -> lint.accept(reader.apply(document), schemas);
  }

  private static KindSchema schema(String group, String name) {
    return SchemaTable.builtIn().schemaOf(group, name);
  }
}
