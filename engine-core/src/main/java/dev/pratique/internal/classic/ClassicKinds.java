package dev.pratique.internal.classic;

import dev.pratique.internal.classic.context.GlobalContextEntry;
import dev.pratique.internal.classic.exception.PolicyException;
import dev.pratique.internal.classic.lint.schema.RuleLint;
import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.GlobalContextSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.KindSchema;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.document.schema.SchemaTable;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.Extension;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.Toolchain;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The kinds of the group {@code kyverno.io}. They plug in as those of any other module do. */
public final class ClassicKinds implements Extension {
  private static final String GROUP = "kyverno.io";
  private static final Semantics SEMANTICS = new ClassicSemantics();
  private static final Map<String, String> SUCCESSORS =
      Map.of(
          "ClusterPolicy",
              "ValidatingPolicy, MutatingPolicy, GeneratingPolicy or ImageValidatingPolicy",
          "Policy", "NamespacedValidatingPolicy and the other namespaced policy types",
          "ClusterCleanupPolicy", "DeletingPolicy",
          "CleanupPolicy", "NamespacedDeletingPolicy",
          "PolicyException", "PolicyException");

  @Override
  public Set<String> groups() {
    return Set.of(GROUP);
  }

  @Override
  public List<PolicyKind> kinds(Toolchain shared) {
    ClassicToolchain toolchain = new ClassicToolchain(shared);
    Function<PolicySpec, CompiledPolicy.Builder> policy =
        model -> ClassicPolicyCompiler.compile(model, toolchain);
    Function<CleanupSpec, CompiledPolicy.Builder> cleanup =
        model -> CleanupPolicy.compile(model, toolchain);
    BiConsumer<Field, ResourceSchemas> lintPolicy =
        (document, schemas) -> new RuleLint(schemas, shared).check(PolicySpec.read(document));
    BiConsumer<Field, ResourceSchemas> lintCleanup =
        (document, schemas) -> new RuleLint(schemas, shared).check(CleanupSpec.read(document));
    return List.of(
        policies("ClusterPolicy", PolicySpec::read, policy).withLint(lintPolicy),
        policies("Policy", PolicySpec::read, policy).withLint(lintPolicy),
        policies("ClusterCleanupPolicy", CleanupSpec::read, cleanup).withLint(lintCleanup),
        policies("CleanupPolicy", CleanupSpec::read, cleanup).withLint(lintCleanup),
        attachments(
                "PolicyException",
                ExceptionSpec::read,
                model -> PolicyException.compile(model, toolchain))
            .withLint(
                (document, schemas) ->
                    new RuleLint(schemas, shared).check(ExceptionSpec.read(document))),
        attachments(
            "GlobalContextEntry",
            GlobalContextSpec::read,
            model -> new GlobalContextEntry(model, toolchain.templates())));
  }

  private static <M> PolicyKind policies(
      String name, Function<Field, M> reader, Function<M, CompiledPolicy.Builder> compiler) {
    return PolicyKind.ofPolicies(GROUP, name, schema(name), reader, compiler, SEMANTICS)
        .withDeprecation(deprecation(name));
  }

  private static <M> PolicyKind attachments(
      String name, Function<Field, M> reader, Function<M, Attachment> compiler) {
    return PolicyKind.ofAttachments(GROUP, name, schema(name), reader, compiler)
        .withDeprecation(deprecation(name));
  }

  static Optional<String> deprecation(String kind) {
    return Optional.ofNullable(SUCCESSORS.get(kind))
        .map(
            successor ->
                kind
                    + " (kyverno.io) is deprecated and will be removed in a future release; migrate to "
                    + successor
                    + " (policies.kyverno.io)");
  }

  private static KindSchema schema(String name) {
    return SchemaTable.builtIn().schemaOf(GROUP, name);
  }
}
