package dev.pratique.internal.classic.autogen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;

/**
 * Turns a rule for Pods into the same rule for the Pod template of some controllers.
 *
 * <p>The model says which fields have to change, but the changes go into a copy of the rule's tree,
 * which is then read like any other rule. References, <code>{{@}}</code> and the paths in messages
 * all go by that tree, and have to come out as they do in Kyverno's generated rules.
 */
final class RuleRewriter {
  private static final int LONGEST_NAME = 63;

  private final ControllerGroup controllers;
  private final JsonNode copy;
  private final int lengthOfRulePointer;

  private RuleRewriter(Field rule, ControllerGroup controllers) {
    this.controllers = controllers;
    this.copy = rule.json().deepCopy();
    this.lengthOfRulePointer = rule.pointer().length();
  }

  static JsonNode rewrite(RuleSpec rule, ControllerGroup controllers) {
    RuleRewriter rewriter = new RuleRewriter(rule.source(), controllers);
    String name = controllers.prefix() + rule.name().text();
    rewriter.set(
        rule.name(), TextNode.valueOf(name.substring(0, Math.min(name.length(), LONGEST_NAME))));
    rule.match().filters().forEach(filter -> rewriter.filter(filter, true));
    rule.exclude().filters().forEach(filter -> rewriter.filter(filter, false));
    rewriter.conditions(rule.preconditions());
    rule.mutation().ifPresent(mutation -> rewriter.patch(mutation.patch()));
    rule.validation().ifPresent(rewriter::validation);
    ObjectPaths paths =
        new ObjectPaths(controllers.templatePath(), rule.check(CelSpec.class).isPresent());
    return paths.redirect(rewriter.copy);
  }

  private void filter(MatchFilter filter, boolean isMatch) {
    if (Autogen.namesPod(filter.kinds().items()) || (isMatch && filter.kinds().isEmpty())) {
      set(filter.resources(), Json.shallowCopy(filter.resources().json()));
      set(filter.kinds().source(), Json.array(controllers.kinds()));
    }
  }

  private void patch(PatchSpec patch) {
    if (patch instanceof PatchSpec.Merge) {
      moveIntoTemplate(patch.source());
    } else if (patch instanceof PatchSpec.ForEach loops) {
      for (PatchSpec.ForEach.Entry entry : loops.entries()) {
        conditions(entry.loop().preconditions());
        patch(entry.body());
      }
    }
  }

  private void validation(ValidationSpec validation) {
    CheckSpec check = validation.check();
    check.patterns().forEach(this::moveIntoTemplate);
    if (check instanceof CheckSpec.Assert assertion) {
      moveIntoTemplate(assertion.object());
      moveIntoTemplate(assertion.oldObject());
    }
    conditionsIn(check);
    shiftReferences(validation.message());
  }

  private void conditionsIn(CheckSpec check) {
    if (check instanceof CheckSpec.Deny deny) {
      conditions(deny.conditions());
    } else if (check instanceof CheckSpec.ForEach loops) {
      for (CheckSpec.ForEach.Entry entry : loops.entries()) {
        conditions(entry.loop().preconditions());
        conditionsIn(entry.body());
      }
    }
  }

  /** An empty {@code any} never holds, but Kyverno's generated rules do not have it. */
  private void conditions(ConditionBlock block) {
    if (block.hasEmptyAny()) {
      set(block.source(), block.treeWithoutAny());
    }
  }

  /**
   * Keeps a message's {@code $(../pattern/spec/x)} pointing at the same value in the moved pattern.
   */
  private void shiftReferences(Field message) {
    if (message.text().contains("$(")) {
      String template = String.join("/", controllers.templatePath());
      set(
          message,
          TextNode.valueOf(
              message
                  .text()
                  .replaceAll(
                      "(\\$\\([./]*(?:validate/)?(?:pattern|anyPattern/\\d+))/",
                      "$1/" + template + "/")));
    }
  }

  private void moveIntoTemplate(Field tree) {
    if (tree.isPresent()) {
      set(tree, Json.with(Json.object(), controllers.templatePath(), tree.json()));
    }
  }

  private void set(Field field, JsonNode value) {
    JsonNode owner = copy.at(field.parent().pointer().substring(lengthOfRulePointer));
    if (owner instanceof ArrayNode list && field.key().chars().allMatch(Character::isDigit)) {
      list.set(Integer.parseInt(field.key()), value);
    } else if (owner instanceof ObjectNode map) {
      map.set(field.key(), value);
    }
  }
}
