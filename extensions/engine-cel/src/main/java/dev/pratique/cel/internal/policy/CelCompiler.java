package dev.pratique.cel.internal.policy;

import dev.pratique.Action;
import dev.pratique.EvaluationMode;
import dev.pratique.Rule;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.policy.binding.Binding;
import dev.pratique.cel.internal.policy.delete.DeletingPolicy;
import dev.pratique.cel.internal.policy.exception.PolicyException;
import dev.pratique.cel.internal.policy.generate.GeneratingPolicy;
import dev.pratique.cel.internal.policy.image.ImageValidatingPolicy;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.MatchConstraints;
import dev.pratique.cel.internal.policy.mutate.MutatingAdmissionPolicy;
import dev.pratique.cel.internal.policy.mutate.MutatingPolicy;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.cel.internal.policy.validate.ValidatingAdmissionPolicy;
import dev.pratique.cel.internal.policy.validate.ValidatingPolicy;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.KindSchema;
import dev.pratique.internal.document.schema.SchemaTable;
import dev.pratique.internal.extension.ActionSelector;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.ImageService;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.Toolchain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The kinds of this module, and the settings that they share. */
final class CelCompiler {
  static final String KYVERNO = "policies.kyverno.io";
  static final String KUBERNETES = "admissionregistration.k8s.io";
  private static final String NAMESPACED = "Namespaced";

  private final Toolchain toolchain;
  private final CelEnvironment names;

  CelCompiler(Toolchain toolchain) {
    this.toolchain = toolchain;
    this.names = Environments.kyverno(toolchain);
  }

  List<PolicyKind> kinds() {
    List<PolicyKind> kinds = new ArrayList<>();
    kinds.addAll(
        kyverno(
            "ValidatingPolicy",
            new KyvernoSemantics("KyvernoValidatingPolicy", false, true),
            document ->
                validating(
                    document, (spec, autogen) -> new ValidatingPolicy(spec, autogen, names))));
    kinds.addAll(
        kyverno(
            "ImageValidatingPolicy",
            new KyvernoSemantics("KyvernoImageValidatingPolicy", true, true),
            document -> {
              Optional<ImageService> images = toolchain.images(document.get("kind"));
              return validating(
                  document,
                  (spec, autogen) -> new ImageValidatingPolicy(spec, autogen, names, images));
            }));
    kinds.addAll(
        kyverno(
            "MutatingPolicy",
            new KyvernoSemantics("KyvernoMutatingPolicy", false, true),
            this::mutating));
    kinds.addAll(
        kyverno(
            "GeneratingPolicy",
            new KyvernoSemantics("KyvernoGeneratingPolicy", true, false),
            document ->
                plain(
                    document,
                    Rule.Type.GENERATE,
                    spec -> PolicyException.guarding(new GeneratingPolicy(spec, names)))));
    kinds.addAll(
        kyverno("DeletingPolicy", new KyvernoSemantics("kyverno", true, false), this::deleting));
    kinds.add(
        attachments(KYVERNO, "PolicyException", document -> new PolicyException(document, names)));
    kinds.addAll(
        kubernetes(
            "ValidatingAdmissionPolicy", Rule.Type.VALIDATE, ValidatingAdmissionPolicy::new));
    kinds.addAll(
        kubernetes("MutatingAdmissionPolicy", Rule.Type.MUTATE, MutatingAdmissionPolicy::new));
    return kinds;
  }

  /** Returns a kind and its namespaced form. */
  private static List<PolicyKind> kyverno(
      String name, Semantics semantics, Function<Field, CompiledPolicy.Builder> compiler) {
    return List.of(
        policies(KYVERNO, name, semantics, compiler),
        policies(KYVERNO, NAMESPACED + name, semantics, compiler));
  }

  /** Returns a kind and that of its bindings. */
  private static List<PolicyKind> kubernetes(
      String name, Rule.Type type, Function<Field, RuleBody> body) {
    return List.of(
        policies(
            KUBERNETES,
            name,
            new KubernetesSemantics(name),
            document -> plain(document, type, body)),
        attachments(KUBERNETES, name + "Binding", Binding::new));
  }

  private static PolicyKind policies(
      String group,
      String name,
      Semantics semantics,
      Function<Field, CompiledPolicy.Builder> compiler) {
    KindSchema schema = SchemaTable.builtIn().schemaOf(group, name);
    return PolicyKind.ofPolicies(group, name, schema, Function.identity(), compiler, semantics);
  }

  private static PolicyKind attachments(
      String group, String name, Function<Field, Attachment> compiler) {
    KindSchema schema = SchemaTable.builtIn().schemaOf(group, name);
    return PolicyKind.ofAttachments(group, name, schema, Function.identity(), compiler);
  }

  private static CompiledPolicy.Builder validating(
      Field document, BiFunction<Field, Autogen, RuleBody> body) {
    Field spec = document.get("spec");
    Autogen autogen = Autogen.compile(spec);
    Action action = Binding.actionOf(spec);
    return policy(document)
        .rule(
            CompiledRule.builder(
                    spec,
                    Rule.Type.VALIDATE,
                    autogen.matcher(),
                    PolicyException.guarding(body.apply(spec, autogen)))
                .action(ActionSelector.always(action)));
  }

  private CompiledPolicy.Builder mutating(Field document) {
    Field spec = document.get("spec");
    boolean hasTargets = spec.get("targetMatchConstraints").hasContent();
    Autogen autogen = hasTargets ? Autogen.off(spec) : Autogen.compile(spec);
    MutatingPolicy bodies = new MutatingPolicy(spec, autogen, names);
    CompiledPolicy.Builder policy = policy(document);
    if (!hasTargets) {
      policy.rule(
          CompiledRule.builder(
              spec,
              Rule.Type.MUTATE,
              autogen.matcher(),
              PolicyException.guarding(bodies.atAdmission())));
    }
    if (hasTargets
        || spec.get("evaluation").get("mutateExisting").get("enabled").booleanOr(false)) {
      policy.rule(
          CompiledRule.builder(
              spec,
              Rule.Type.MUTATE_EXISTING,
              autogen.matcher(),
              PolicyException.guarding(bodies.onStored())));
    }
    return policy;
  }

  private CompiledPolicy.Builder deleting(Field document) {
    Field spec = document.get("spec");
    Field constraints = spec.get("matchConstraints");
    return CompiledPolicy.builder(document)
        .namespaced(isNamespaced(document))
        .admission(false)
        .background(false)
        // With no resources named, it must not come to stand for all of them.
        .mode(
            constraints.get("resourceRules").hasContent()
                ? EvaluationMode.KUBERNETES
                : EvaluationMode.JSON)
        .schedule(spec.get("schedule"))
        .rule(
            CompiledRule.builder(
                spec,
                Rule.Type.CLEANUP,
                MatchConstraints.forStored(constraints),
                PolicyException.guarding(new DeletingPolicy(spec, names))));
  }

  private static CompiledPolicy.Builder plain(
      Field document, Rule.Type type, Function<Field, RuleBody> body) {
    Field spec = document.get("spec");
    return policy(document)
        .rule(
            CompiledRule.builder(
                spec,
                type,
                MatchConstraints.compile(spec.get("matchConstraints")),
                body.apply(spec)));
  }

  private static CompiledPolicy.Builder policy(Field document) {
    Field spec = document.get("spec");
    Field evaluation = spec.get("evaluation");
    Field mode = evaluation.get("mode");
    boolean takesPayloads = mode.text().equals("JSON");
    if (!takesPayloads && !mode.textOr("Kubernetes").equals("Kubernetes")) {
      mode.error(
          Code.INVALID_VALUE,
          "`" + mode.text() + "` is not an evaluation mode",
          "use `Kubernetes` or `JSON`");
    } else if (!takesPayloads && spec.isPresent() && !spec.get("matchConstraints").isPresent()) {
      spec.error(
          Code.MISSING_FIELD,
          "the policy has no `matchConstraints`",
          "say which resources it is about in `matchConstraints.resourceRules`");
    }
    Field namespace = document.get("metadata").get("namespace");
    if (namespace.hasContent() && !isNamespaced(document)) {
      namespace.warning(
          Code.SUSPICIOUS,
          "a `" + document.get("kind").text() + "` applies in all namespaces, whichever it states",
          "remove it, or use a namespaced kind");
    }
    for (String generated : List.of("validatingAdmissionPolicy", "mutatingAdmissionPolicy")) {
      Field enabled = spec.get("autogen").get(generated).get("enabled");
      if (enabled.booleanOr(false)) {
        enabled.warning(
            Code.UNSUPPORTED,
            "no admission policy of Kubernetes is generated; the engine evaluates this policy itself",
            "remove `" + generated + "`");
      }
    }
    return CompiledPolicy.builder(document)
        .namespaced(isNamespaced(document))
        .failurePolicy(spec.get("failurePolicy").text())
        .admission(evaluation.get("admission").get("enabled").booleanOr(true))
        .background(evaluation.get("background").get("enabled").booleanOr(true))
        .reinvoke(spec.get("reinvocationPolicy").text().equals("IfNeeded"))
        .mode(takesPayloads ? EvaluationMode.JSON : EvaluationMode.KUBERNETES);
  }

  private static boolean isNamespaced(Field document) {
    return document.get("kind").text().startsWith(NAMESPACED);
  }
}
