package dev.pratique.cel.internal.policy.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.common.ast.CelExpr;
import dev.pratique.EvaluationMode;
import dev.pratique.cel.internal.language.SyntaxTrees;
import dev.pratique.cel.internal.policy.model.BindingSpec;
import dev.pratique.cel.internal.policy.model.CelRuleSpec;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.Mutation;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.cel.internal.policy.model.TargetSpec;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each expression of one policy to the checks, with the types of the names that it sees. */
public final class PolicyLint {
  private final Map<String, ValueType> names = new HashMap<>();
  private final Set<String> testedKeys = new HashSet<>();

  private PolicyLint(FieldType object) {
    for (String name : List.of("object", "oldObject", "request.object", "request.oldObject")) {
      names.put(name, ValueType.of(object, true));
    }
  }

  /** Checks a policy that changes nothing in the request. */
  public static void check(CommonSpec common, List<CelText> expressions, ResourceSchemas schemas) {
    check(common, expressions, List.of(), null, schemas);
  }

  public static void check(
      CommonSpec common,
      List<CelText> expressions,
      List<Mutation> mutations,
      @Nullable TargetSpec targets,
      ResourceSchemas schemas) {
    if (common.mode() != EvaluationMode.KUBERNETES) {
      return;
    }
    ResourceRuleLint rules = new ResourceRuleLint(schemas);
    rules.check(common.match());
    FieldType object = rules.typeOf(common.match().rules());
    FieldType changed = object;
    if (targets == null) {
      rules.checkControllers(common.match(), expressions);
    } else {
      rules.check(targets.match());
      changed = rules.typeOf(targets.match().rules());
    }
    // A variable sees the trigger or a target, depending on what reads it.
    PolicyLint lint = new PolicyLint(FieldType.anyOf(List.of(object, changed)));
    lint.names.put("namespaceObject", ValueType.of(schemas.typeOf("v1", "Namespace"), false));
    lint.noteSelectedKeys(common.match().objectSelector().toJson());
    lint.check(common.variables(), expressions);
    for (Mutation mutation : mutations) {
      ValueType resource = ValueType.of(changed, false);
      WrittenExpression.of(mutation.expression())
          .ifPresent(
              written -> {
                if (mutation.isJsonPatch()) {
                  new PatchLint(written).checkOperations(written.root(), resource);
                } else {
                  new PatchLint(written)
                      .checkConfiguration(written.root(), resource, "the resource");
                }
              });
    }
  }

  public static void check(BindingSpec binding, ResourceSchemas schemas) {
    new ResourceRuleLint(schemas).check(binding.match());
  }

  /** Checks a ClusterPolicy's rule, given the type of what its {@code match} names. */
  public static void check(CelRuleSpec rule, JsonNode match, FieldType object) {
    PolicyLint lint = new PolicyLint(object);
    lint.noteSelectedKeys(match);
    lint.check(rule.variables(), rule.expressions());
  }

  private void check(List<NamedExpression> variables, List<CelText> expressions) {
    Map<CelText, WrittenExpression> unchecked = new LinkedHashMap<>();
    expressions.forEach(
        text -> WrittenExpression.of(text).ifPresent(written -> unchecked.put(text, written)));
    unchecked.values().forEach(written -> noteTestedKeys(written.root()));
    for (NamedExpression variable : variables) {
      WrittenExpression written = unchecked.remove(variable.expression());
      if (written != null) {
        names.put("variables." + variable.name(), check(written));
      }
    }
    unchecked.values().forEach(this::check);
  }

  private ValueType check(WrittenExpression written) {
    return new ExpressionLint(written, names, testedKeys).check(written.root());
  }

  /**
   * A key counts as tested if the policy names it anywhere but in a plain read. Where the test
   * stands is not judged, since a condition or an earlier validation guards what follows it.
   */
  private void noteTestedKeys(CelExpr expr) {
    List<CelExpr> children = SyntaxTrees.children(expr);
    String literal = SyntaxTrees.stringLiteral(expr);
    if (literal != null) {
      testedKeys.add(literal);
    } else if (expr.getKind() == CelExpr.ExprKind.Kind.SELECT && expr.select().testOnly()) {
      testedKeys.add(expr.select().field());
    } else if (expr.getKind() == CelExpr.ExprKind.Kind.CALL
        && expr.call().function().equals("_[_]")
        && SyntaxTrees.stringLiteral(children.get(1)) != null) {
      children = children.subList(0, 1);
    }
    children.forEach(this::noteTestedKeys);
  }

  /** Notes the labels and annotations that a resource needs in order to match. */
  private void noteSelectedKeys(JsonNode selectors) {
    for (String map : List.of("matchLabels", "annotations")) {
      selectors
          .findValues(map)
          .forEach(keys -> keys.fieldNames().forEachRemaining(testedKeys::add));
    }
    testedKeys.addAll(selectors.findValuesAsText("key"));
  }
}
