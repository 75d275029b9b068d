package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Puts rules and resources together. A validating policy meets every resource. A rule that writes
 * has a namespace to itself, so that its edits and errors reach no other rule.
 */
final class Batches {
  private static final int VALIDATING_POLICIES = 80;
  private static final int RESOURCES = 6;
  private static final int WRITING_POLICIES = 2;
  private static final int RULES_PER_POLICY = 20;
  private static final int RESOURCES_PER_RULE = 4;

  private final Dice dice;
  private final int size;
  private final Resources resources;
  private final Rules rules;
  private final Expressions expressions;
  private final PodSecurity podSecurity;
  private final List<JsonNode> policies = new ArrayList<>();
  private final List<JsonNode> subjects = new ArrayList<>();

  private final List<JsonNode> exceptions = new ArrayList<>();
  private Operation operation = Operation.CREATE;
  private JsonNode user = object();

  private Batches(Dice dice, int size) {
    this.size = size;
    this.dice = dice;
    this.resources = new Resources(dice);
    this.rules = new Rules(dice);
    this.expressions = new Expressions(dice);
    this.podSecurity = new PodSecurity(dice);
  }

  static Batch about(Topic topic, Dice dice, int size) {
    Batches batches = new Batches(dice, size);
    batches.fill(topic);
    return new Batch(
        batches.policies,
        batches.subjects,
        new Admission(batches.operation, batches.user, batches.exceptions));
  }

  private void fill(Topic topic) {
    ObjectNode sample = resources.any();
    ObjectNode pod = resources.pod();
    Supplier<ObjectNode> operands = () -> resources.damaged(resources.operands(), 6);
    switch (topic) {
      case PATTERNS ->
          cross(() -> on(sample, rules.pattern(sample)), () -> resources.damaged(sample, 8));
      case DENY -> cross(() -> on(sample, rules.deny(sample)), () -> resources.damaged(sample, 8));
      case OPERATORS -> cross(() -> onOperands(rules.comparison()), resources::operands);
      case FUNCTIONS ->
          cross(() -> onOperands(rules.showing(expressions.call(nextSignature()))), operands);
      case EXPRESSIONS ->
          cross(() -> onOperands(rules.showing(expressions.expression(dice.below(3)))), operands);
      case CONTEXT -> cross(() -> onOperands(rules.context()), operands);
      case BUILT_IN_VARIABLES ->
          cross(
              () -> withAutogen(on(pod, rules.builtIn())),
              () -> resources.damaged(resources.workload(resources.pod()), 8));
      case VALIDATE_FOREACH ->
          cross(
              () -> on(pod, rules.validateEach(pod)),
              () -> resources.damaged(dice.percent(80) ? pod : resources.pod(), 8));
      case MATCH ->
          cross(
              this::matching,
              () ->
                  resources.damaged(
                      dice.percent(30) ? resources.workload(resources.pod()) : resources.any(), 2));
      case AUTOGEN ->
          cross(
              () ->
                  withAutogen(
                      on(
                          pod,
                          dice.of(rules.pattern(pod), rules.deny(pod), rules.validateEach(pod)))),
              () -> resources.damaged(resources.workload(pod), 4));
      case POD_SECURITY ->
          cross(
              () -> withAutogen(on(pod, rules.validate(podSecurity.check()))),
              () ->
                  resources.damaged(resources.workload(podSecurity.loosened(resources.pod())), 2));
      case MERGE -> pair(resources::any, rules::merge, false);
      case JSON_PATCH -> pair(resources::any, rules::jsonPatch, false);
      case MUTATE_FOREACH -> pair(resources::pod, rules::mutateEach, false);
      case MUTATE_AUTOGEN ->
          pair(
              resources::pod,
              found -> dice.percent(70) ? rules.merge(found) : rules.mutateEach(found),
              true);
      case GENERATE -> pair(resources::any, rules::generate, false);
      case EXCEPTIONS -> {
        cross(
            () ->
                withAutogen(
                    on(
                        pod,
                        dice.percent(30)
                            ? rules.validate(podSecurity.check())
                            : anyValidation(pod))),
            () -> resources.damaged(resources.workload(podSecurity.loosened(pod.deepCopy())), 2));
        policies.forEach(policy -> addExceptions(policy, pod));
      }
      case USERS -> {
        Users users = new Users(dice);
        user = users.user();
        cross(() -> aboutUser(users), () -> resources.workload(resources.pod()));
      }
      case UPDATES, DELETIONS -> {
        operation = topic == Topic.UPDATES ? Operation.UPDATE : Operation.DELETE;
        cross(() -> aboutOperation(pod), () -> resources.damaged(resources.workload(pod), 4));
      }
    }
  }

  /** Goes round the functions, so that each batch has them all. */
  private String nextSignature() {
    return policies.size() < Expressions.SIGNATURES.size()
        ? Expressions.SIGNATURES.get(policies.size())
        : dice.among(Expressions.SIGNATURES);
  }

  private void cross(Supplier<ObjectNode> policy, Supplier<ObjectNode> resource) {
    for (int i = 0; i < VALIDATING_POLICIES * size; i++) {
      add(policy.get());
    }
    for (int i = 0; i < RESOURCES * size; i++) {
      add(resource.get(), dice.word("shop ops"));
    }
  }

  private void pair(
      Supplier<ObjectNode> samples, Function<JsonNode, ObjectNode> body, boolean autogen) {
    for (int p = 0; p < WRITING_POLICIES * size; p++) {
      ArrayNode list = list();
      for (int r = 0; r < RULES_PER_POLICY; r++) {
        ObjectNode sample = samples.get();
        String namespace = "n" + p + "-" + r;
        ObjectNode filter =
            object("kinds", list(sample.get("kind")), "namespaces", list(namespace));
        list.add(
            body.apply(sample)
                .put("name", namespace)
                .set("match", object("any", list(object("resources", filter)))));
        for (int i = 0; i < RESOURCES_PER_RULE; i++) {
          add(resources.damaged(autogen ? resources.workload(sample) : sample, 3 * i), namespace);
        }
      }
      add(autogen ? withAutogen(policy(list)) : policy(list));
    }
  }

  private ObjectNode matching() {
    Matches matches = new Matches(dice);
    ObjectNode rule =
        object("name", "check", "match", matches.block(), "validate", object("deny", object()));
    ObjectNode policy =
        policy(list(dice.percent(50) ? rule.set("exclude", matches.block()) : rule));
    return dice.percent(50) ? withAutogen(policy) : policy;
  }

  private ObjectNode anyValidation(JsonNode pod) {
    return dice.of(rules.pattern(pod), rules.deny(pod), rules.validateEach(pod));
  }

  private void addExceptions(JsonNode policy, JsonNode pod) {
    Conditions conditions = new Conditions(dice);
    for (int i = dice.below(3); i > 0; i--) {
      ObjectNode excepted =
          object(
              "policyName",
              Batch.name(policy),
              "ruleNames",
              dice.several(
                  1,
                  2,
                  () -> dice.word("check autogen-check autogen-cronjob-check * *check other")));
      ObjectNode spec =
          object("exceptions", list(excepted), "match", new Matches(dice).ofException());
      if (dice.percent(30)) {
        spec.set(
            "conditions",
            object(
                dice.word("any all"),
                dice.several(1, 2, () -> conditions.overField("request.object", pod))));
      }
      JsonNode excluded = podSecurity.check().at("/podSecurity/exclude");
      if (policy.findValue("podSecurity") != null && excluded.isArray()) {
        spec.set("podSecurity", excluded);
      }
      exceptions.add(
          object(
              "apiVersion",
              "kyverno.io/v2",
              "kind",
              "PolicyException",
              "metadata",
              object("name", "e" + exceptions.size(), "namespace", "shop"),
              "spec",
              spec));
    }
  }

  private ObjectNode aboutUser(Users users) {
    ObjectNode policy =
        withAutogen(
            on(
                object("kind", "Pod"),
                dice.percent(30)
                    ? rules.showing(users.variable())
                    : object("validate", object("deny", object()))));
    policy.withObject("/spec").put("background", false);
    ObjectNode rule = (ObjectNode) policy.at("/spec/rules/0");
    if (dice.percent(60)) {
      users.narrowed((ObjectNode) rule.at("/match/any/0"));
    }
    if (dice.percent(50)) {
      Supplier<ObjectNode> filter =
          () ->
              users.narrowed(
                  dice.percent(30)
                      ? object("resources", object("namespaces", list("shop")))
                      : object());
      rule.set(
          "exclude",
          dice.percent(20)
              ? filter.get()
              : object(dice.word("any all"), dice.several(1, 2, filter)));
    }
    return policy;
  }

  private ObjectNode aboutOperation(JsonNode pod) {
    ObjectNode body =
        switch (dice.below(6)) {
          case 0 ->
              rules.showing(
                  "request."
                      + dice.word(
                          "operation object.kind oldObject.kind oldObject.spec.containers[0].name"));
          case 1 -> rules.validate(podSecurity.check());
          default -> anyValidation(pod);
        };
    ObjectNode validate =
        body.withObject("/validate").put("failureAction", dice.word("Enforce Audit"));
    if (dice.percent(30)) {
      validate.put("allowExistingViolations", dice.percent(50));
    }
    ObjectNode policy = withAutogen(on(pod, body));
    if (dice.percent(50)) {
      ((ObjectNode) policy.at("/spec/rules/0/match/any/0/resources"))
          .set("operations", list(dice.some(2, List.of("CREATE", "UPDATE", "DELETE")).toArray()));
    }
    return policy;
  }

  private ObjectNode onOperands(ObjectNode body) {
    return on(object("kind", "Operands"), body);
  }

  private ObjectNode on(JsonNode sample, ObjectNode body) {
    ObjectNode filter = object("resources", object("kinds", list(sample.get("kind"))));
    return policy(
        list(body.put("name", "check").<ObjectNode>set("match", object("any", list(filter)))));
  }

  private ObjectNode policy(ArrayNode list) {
    return object(
        "apiVersion",
        "kyverno.io/v1",
        "kind",
        "ClusterPolicy",
        "metadata",
        object("annotations", object("pod-policies.kyverno.io/autogen-controllers", "none")),
        "spec",
        object("background", dice.percent(10), "rules", list));
  }

  private ObjectNode withAutogen(ObjectNode policy) {
    ObjectNode annotations = policy.withObject("/metadata/annotations");
    if (dice.percent(75)) {
      annotations.removeAll();
    } else {
      annotations.put(
          "pod-policies.kyverno.io/autogen-controllers",
          String.join(",", dice.some(4, List.of(Resources.CONTROLLERS.split(" ")))));
    }
    return policy;
  }

  private void add(ObjectNode policy) {
    policy.withObject("/metadata").put("name", "p" + policies.size());
    policies.add(policy);
  }

  private void add(ObjectNode resource, String namespace) {
    ObjectNode named = resource.deepCopy();
    named.withObject("/metadata").put("name", "r" + subjects.size()).put("namespace", namespace);
    subjects.add(named);
  }
}
