package dev.pratique.cel.internal.policy;

import dev.pratique.Action;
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
import dev.pratique.cel.internal.policy.validate.CelRule;
import dev.pratique.cel.internal.policy.validate.ValidatingAdmissionPolicy;
import dev.pratique.cel.internal.policy.validate.ValidatingPolicy;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Guard;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.Unit;
import dev.pratique.internal.extension.image.ImageService;
import dev.pratique.internal.value.cron.Cron;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Picks the compiler for a kind, and reads the settings that the kinds share. */
final class CelCompiler implements CelSupport {
  private static final String NAMESPACED = "Namespaced";

  private final Toolchain toolchain;
  private final CelEnvironment names;

  CelCompiler(Toolchain toolchain) {
    this.toolchain = toolchain;
    this.names = Environments.kyverno(toolchain);
  }

  @Override
  public Optional<Unit> compileDocument(Field document) {
    return Optional.ofNullable(
        switch (document.get("kind").text().replace(NAMESPACED, "")) {
          case "ValidatingPolicy" ->
              validating(document, (spec, autogen) -> new ValidatingPolicy(spec, autogen, names));
          case "ImageValidatingPolicy" -> {
            Optional<ImageService> images =
                toolchain.require(ImageService.class, "engine-image", document.get("kind"));
            yield validating(
                document,
                (spec, autogen) -> new ImageValidatingPolicy(spec, autogen, names, images));
          }
          case "MutatingPolicy" -> mutating(document);
          case "GeneratingPolicy" ->
              plain(
                  document,
                  CompiledPolicy.Dialect.CEL,
                  Rule.Type.GENERATE,
                  spec -> new GeneratingPolicy(spec, names));
          case "DeletingPolicy" -> deleting(document);
          case "PolicyException" -> new PolicyException(document, names);
          case "ValidatingAdmissionPolicy" ->
              plain(
                  document,
                  CompiledPolicy.Dialect.KUBERNETES,
                  Rule.Type.VALIDATE,
                  ValidatingAdmissionPolicy::new);
          case "MutatingAdmissionPolicy" ->
              plain(
                  document,
                  CompiledPolicy.Dialect.KUBERNETES,
                  Rule.Type.MUTATE,
                  MutatingAdmissionPolicy::new);
          case "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicyBinding" ->
              new Binding(document);
          default -> null;
        });
  }

  @Override
  public RuleBody compileValidation(Field rule) {
    return new CelRule(rule);
  }

  @Override
  public Guard compileMatchConditions(Field conditions) {
    return CelRule.matchConditions(conditions);
  }

  private static CompiledPolicy validating(
      Field document, BiFunction<Field, Autogen, RuleBody> body) {
    Field spec = document.get("spec");
    Autogen autogen = Autogen.compile(spec);
    Action action = Binding.actionOf(spec);
    return policy(document, CompiledPolicy.Dialect.CEL)
        .rule(
            CompiledRule.builder(
                    spec, Rule.Type.VALIDATE, autogen.matcher(), body.apply(spec, autogen))
                .action(subject -> action))
        .build();
  }

  private CompiledPolicy mutating(Field document) {
    Field spec = document.get("spec");
    boolean hasTargets = spec.get("targetMatchConstraints").hasContent();
    Autogen autogen = hasTargets ? Autogen.off(spec) : Autogen.compile(spec);
    MutatingPolicy bodies = new MutatingPolicy(spec, autogen, names);
    CompiledPolicy.Builder policy = policy(document, CompiledPolicy.Dialect.CEL);
    if (!hasTargets) {
      policy.rule(
          CompiledRule.builder(spec, Rule.Type.MUTATE, autogen.matcher(), bodies.atAdmission()));
    }
    if (hasTargets
        || spec.get("evaluation").get("mutateExisting").get("enabled").booleanOr(false)) {
      policy.rule(
          CompiledRule.builder(
              spec, Rule.Type.MUTATE_EXISTING, autogen.matcher(), bodies.onStored()));
    }
    return policy.build();
  }

  private CompiledPolicy deleting(Field document) {
    Field spec = document.get("spec");
    Field constraints = spec.get("matchConstraints");
    return CompiledPolicy.builder(document, CompiledPolicy.Dialect.CEL)
        .namespaced(isNamespaced(document))
        .admission(false)
        .background(false)
        // With no resources named, it must not come to stand for all of them.
        .payloads(!constraints.get("resourceRules").hasContent())
        .schedule(Cron.compile(spec.get("schedule"))::next)
        .rule(
            CompiledRule.builder(
                spec,
                Rule.Type.CLEANUP,
                MatchConstraints.forStored(constraints),
                new DeletingPolicy(spec, names)))
        .build();
  }

  private static CompiledPolicy plain(
      Field document,
      CompiledPolicy.Dialect dialect,
      Rule.Type type,
      Function<Field, RuleBody> body) {
    Field spec = document.get("spec");
    return policy(document, dialect)
        .rule(
            CompiledRule.builder(
                spec,
                type,
                MatchConstraints.compile(spec.get("matchConstraints")),
                body.apply(spec)))
        .build();
  }

  private static CompiledPolicy.Builder policy(Field document, CompiledPolicy.Dialect dialect) {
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
    return CompiledPolicy.builder(document, dialect)
        .namespaced(isNamespaced(document))
        .failurePolicy(spec.get("failurePolicy").text())
        .admission(evaluation.get("admission").get("enabled").booleanOr(true))
        .background(evaluation.get("background").get("enabled").booleanOr(true))
        .reinvoke(spec.get("reinvocationPolicy").text().equals("IfNeeded"))
        .payloads(takesPayloads);
  }

  private static boolean isNamespaced(Field document) {
    return document.get("kind").text().startsWith(NAMESPACED);
  }
}
