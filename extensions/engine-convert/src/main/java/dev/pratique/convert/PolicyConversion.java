package dev.pratique.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.convert.internal.check.Effects;
import dev.pratique.convert.internal.check.Probe;
import dev.pratique.convert.internal.check.SelfCheck;
import dev.pratique.convert.internal.policy.CleanupTranslator;
import dev.pratique.convert.internal.policy.Documents;
import dev.pratique.convert.internal.policy.Exceptions;
import dev.pratique.convert.internal.policy.Part;
import dev.pratique.convert.internal.policy.RuleTranslator;
import dev.pratique.convert.internal.policy.Translation;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Converts one classic policy, and withdraws whatever its check finds to decide otherwise. */
final class PolicyConversion {
  /** What all the policies of one run share. */
  record Setup(
      ResourceSchemas schemas,
      Limits limits,
      SelfCheck check,
      List<Request> given,
      Set<String> names) {}

  private record Checked(Translation translation, Map<Probe, Effects> tried) {}

  private static final String BY_HAND =
      "convert the rule by hand, and check it with `pratique compare`";

  final List<JsonNode> documents = new ArrayList<>();
  final List<JsonNode> remaining = new ArrayList<>();
  final List<LeftOutRule> leftOut = new ArrayList<>();
  final Map<String, Set<String>> notes = new LinkedHashMap<>();
  final Map<String, Map<Probe, Effects>> tried = new LinkedHashMap<>();

  private final Setup setup;
  private final Manifest source;
  private final Field document;
  private final String name;
  private final String stem;

  PolicyConversion(Manifest source, String stem, Setup setup) {
    this.stem = stem;
    this.setup = setup;
    this.source = source;
    this.document = Field.of(source, reportedByTheCompiler -> {});
    this.name = document.get("metadata").get("name").text();
  }

  Manifest source() {
    return source;
  }

  String stem() {
    return stem;
  }

  /** Returns the documents of each file. */
  Map<String, List<JsonNode>> files() {
    Map<String, List<JsonNode>> files = new LinkedHashMap<>();
    Predicate<JsonNode> isException = each -> Json.text(each, "kind").equals("PolicyException");
    files.put(stem + ".yaml", documents.stream().filter(isException.negate()).toList());
    files.put(stem + ".exceptions.yaml", documents.stream().filter(isException).toList());
    files.put(stem + ".classic.yaml", remaining);
    files.values().removeIf(List::isEmpty);
    return files;
  }

  void convertCleanup() {
    CleanupSpec policy = CleanupSpec.read(document);
    Function<Translation, List<JsonNode>> written =
        translation ->
            Documents.of(
                translation.parts(), policy.metadata(), policy.namespace(), true, new HashSet<>());
    attempt(
            "",
            document,
            () -> CleanupTranslator.translate(policy, setup.schemas, setup.limits),
            List.of(source.tree()),
            written,
            false)
        .ifPresentOrElse(
            checked -> {
              documents.addAll(
                  Documents.of(
                      checked.translation.parts(),
                      policy.metadata(),
                      policy.namespace(),
                      true,
                      setup.names));
              keep("", checked);
            },
            () -> remaining.add(source.tree()));
  }

  void convertRules(List<ExceptionSpec> allExceptions) {
    PolicySpec policy = PolicySpec.read(document);
    List<ExceptionSpec> exceptions =
        allExceptions.stream().filter(each -> Exceptions.names(each, policy)).toList();
    List<JsonNode> excepting = exceptions.stream().map(each -> each.source().json()).toList();
    Policy compiled = setup.check.compile(List.of(source.tree())).policies().policies().get(0);
    RuleTranslator translator =
        new RuleTranslator(policy, compiled, exceptions, setup.schemas, setup.limits);
    Function<List<RuleSpec>, List<JsonNode>> classic =
        rules ->
            Stream.concat(
                    Stream.of(withoutLeniency(Documents.remainder(policy, compiled, rules))),
                    excepting.stream())
                .toList();
    Map<RuleSpec, Checked> converted = new LinkedHashMap<>();
    BiFunction<RuleSpec, Boolean, Optional<Checked>> attempts =
        (rule, isInSequence) ->
            attempt(
                rule.name().text(),
                rule.source(),
                () -> translator.translate(rule, isInSequence),
                classic.apply(List.of(rule)),
                translation ->
                    Documents.of(
                        translation.parts(),
                        policy.metadata(),
                        policy.namespace(),
                        true,
                        new HashSet<>()),
                rule.validation().filter(each -> !each.check().patterns().isEmpty()).isPresent());
    policy
        .rules()
        .forEach(
            rule -> attempts.apply(rule, false).ifPresent(checked -> converted.put(rule, checked)));
    if (differenceOfMutations(policy, converted, classic).isPresent()) {
      List.copyOf(converted.keySet()).stream()
          .filter(PolicyConversion::mutatesRequest)
          .forEach(
              rule ->
                  converted.compute(
                      rule, (same, apart) -> attempts.apply(rule, true).orElse(null)));
      differenceOfMutations(policy, converted, classic)
          .ifPresent(
              difference -> {
                converted.keySet().stream()
                    .filter(PolicyConversion::mutatesRequest)
                    .forEach(
                        rule ->
                            withdraw(
                                rule.name().text(),
                                rule.source(),
                                "with the policy's other mutations, ",
                                difference,
                                "give the rules the same `match`, so that they can be the `mutations` of one policy"));
                converted.keySet().removeIf(PolicyConversion::mutatesRequest);
              });
    }
    List<RuleSpec> left =
        policy.rules().stream().filter(rule -> !converted.containsKey(rule)).toList();
    documents.addAll(written(policy, converted, setup.names));
    converted.forEach((rule, checked) -> keep(rule.name().text(), checked));
    if (!left.isEmpty()) {
      remaining.add(
          converted.isEmpty() ? source.tree() : Documents.remainder(policy, compiled, left));
    }
  }

  private void keep(String rule, Checked checked) {
    notes.put(rule, checked.translation.notes());
    tried.put(rule, checked.tried);
  }

  /** The report tells of existing violations, so the check leaves them aside. */
  private static JsonNode withoutLeniency(ObjectNode policy) {
    policy.put("apiVersion", "kyverno.io/v1");
    for (JsonNode rule : policy.at("/spec/rules")) {
      if (rule.path("validate") instanceof ObjectNode validate) {
        validate.put("allowExistingViolations", false);
      }
    }
    return policy;
  }

  private static List<JsonNode> written(
      PolicySpec policy, Map<RuleSpec, Checked> converted, Set<String> names) {
    List<Part> parts =
        converted.values().stream().flatMap(each -> each.translation.parts().stream()).toList();
    return Documents.of(
        Documents.joined(parts),
        policy.metadata(),
        policy.namespace(),
        converted.size() == policy.rules().size(),
        names);
  }

  private static boolean mutatesRequest(RuleSpec rule) {
    return rule.mutation().isPresent() && !rule.hasTargets();
  }

  /** The mutations of one policy ran in their order, and may now be several policies. */
  private Optional<SelfCheck.Difference> differenceOfMutations(
      PolicySpec policy,
      Map<RuleSpec, Checked> converted,
      Function<List<RuleSpec>, List<JsonNode>> classic) {
    List<RuleSpec> mutating =
        policy.rules().stream().filter(PolicyConversion::mutatesRequest).toList();
    Map<RuleSpec, Checked> done = new LinkedHashMap<>(converted);
    done.keySet().retainAll(mutating);
    if (mutating.size() < 2 || done.isEmpty()) {
      return Optional.empty();
    }
    List<RuleSpec> left = mutating.stream().filter(rule -> !done.containsKey(rule)).toList();
    List<JsonNode> after = new ArrayList<>(written(policy, done, new HashSet<>()));
    after.addAll(left.isEmpty() ? List.of() : classic.apply(left));
    List<Probe> probes =
        done.values().stream().flatMap(each -> each.tried.keySet().stream()).toList();
    return setup.check.repeat(
        setup.check.compile(classic.apply(mutating)).policies(),
        setup.check.compile(after).policies(),
        probes);
  }

  private Optional<Checked> attempt(
      String rule,
      Field place,
      Supplier<Translation> translator,
      List<JsonNode> classic,
      Function<Translation, List<JsonNode>> writer,
      boolean triesNumbersAsText) {
    Translation translation;
    try {
      translation = translator.get();
    } catch (UnconvertibleException e) {
      return leave(
          new LeftOutRule(
              e.positionOr(place.position()), name, rule, e.reason(), e.advice(), null));
    } catch (EvaluationException | AbortException e) {
      return leave(
          new LeftOutRule(
              place.position(),
              name,
              rule,
              "the rule cannot be translated: " + e.getMessage(),
              "see what `pratique lint` says, or split the rule",
              null));
    }
    List<JsonNode> written = writer.apply(translation);
    Compilation after = setup.check.compile(written);
    Optional<Diagnostic> error =
        after.diagnostics().stream().filter(Diagnostic::isError).findFirst();
    if (error.isPresent()) {
      return leave(
          new LeftOutRule(
              place.position(),
              name,
              rule,
              "its conversion would be refused: " + error.get().message(),
              BY_HAND,
              null));
    }
    if (translation.parts().get(0).kind().equals("ImageValidatingPolicy")) {
      return Optional.of(new Checked(translation, Map.of()));
    }
    SelfCheck.Trial trial =
        setup.check.explore(
            setup.check.compile(classic).policies(),
            after.policies(),
            translation,
            triesNumbersAsText,
            setup.given);
    trial.difference().ifPresent(difference -> withdraw(rule, place, "", difference, BY_HAND));
    return trial.difference().isPresent()
        ? Optional.empty()
        : Optional.of(new Checked(translation, trial.tried()));
  }

  private void withdraw(
      String rule, Field place, String lead, SelfCheck.Difference difference, String advice) {
    Request request = difference.probe().request();
    String reason =
        lead
            + "on "
            + request.operation()
            + " of the resource below"
            + request.user().map(user -> " by `" + user.name() + "`").orElse("")
            + ", "
            + difference.account();
    leftOut.add(
        new LeftOutRule(
            place.position(), name, rule, reason, advice, withoutSecrets(request.resource())));
  }

  /** The resource is printed, and may be one of the user's own. */
  private static JsonNode withoutSecrets(JsonNode resource) {
    if (!Json.text(resource, "kind").equals("Secret")) {
      return resource;
    }
    JsonNode hidden = resource.deepCopy();
    for (String pointer : List.of("/data", "/stringData", "/metadata/annotations")) {
      hidden
          .at(pointer)
          .properties()
          .forEach(field -> field.setValue(TextNode.valueOf("<hidden>")));
    }
    return hidden;
  }

  private Optional<Checked> leave(LeftOutRule rule) {
    leftOut.add(rule);
    return Optional.empty();
  }

  /** Leaves the whole policy as it is. */
  void refuse(Diagnostic error) {
    List<Field> rules = document.get("spec").get("rules").elements();
    for (String rule :
        rules.isEmpty()
            ? List.of("")
            : rules.stream().map(each -> each.get("name").text()).toList()) {
      leftOut.add(
          new LeftOutRule(
              error.position(),
              name,
              rule,
              "the policy or one of its exceptions is invalid: " + error.message(),
              error.help(),
              null));
    }
    remaining.add(source.tree());
  }
}
