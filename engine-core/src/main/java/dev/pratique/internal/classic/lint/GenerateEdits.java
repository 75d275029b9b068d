package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks the edit of a rule whose targets are synchronized. They are found again by the rule's name
 * and triggers, so changing either would delete or strand what the rule has made.
 */
public final class GenerateEdits {
  private record GenerateRule(RuleSpec rule, List<List<JsonNode>> targets, JsonNode trigger) {}

  private GenerateEdits() {}

  public static List<Diagnostic> check(Manifest earlier, Manifest edited) {
    List<Diagnostic> found = new ArrayList<>();
    List<GenerateRule> before = generateRules(Field.of(earlier, ignored -> {}));
    List<GenerateRule> after = generateRules(Field.of(edited, found::add));
    // Drop the problems found while reading the policy: the compiler reports those.
    found.clear();
    for (GenerateRule old : before) {
      if (old.rule().generation().orElseThrow().synchronizes()) {
        check(old, before, after);
      }
    }
    return found;
  }

  private static void check(GenerateRule old, List<GenerateRule> before, List<GenerateRule> after) {
    for (GenerateRule now : after) {
      boolean sameName = now.rule().name().text().equals(old.rule().name().text());
      boolean sameTargets = now.targets().equals(old.targets());
      boolean renamed = sameTargets && !isAmong(old, after) && !isAmong(now, before);
      if (sameName && !now.targets().containsAll(old.targets())) {
        now.rule()
            .source()
            .warning(
                Code.CONFLICTING_FIELDS,
                "no synchronization will be performed to the old target resource upon policy updates",
                "delete what the rule generated before, if it is no longer wanted");
      } else if (renamed || (sameName && !now.trigger().equals(old.trigger()))) {
        now.rule()
            .source()
            .error(
                Code.CONFLICTING_FIELDS,
                "changes of immutable fields of a rule spec in a generate rule is disallowed",
                "set `synchronize: false` first, or delete the policy and create it again");
      }
    }
  }

  private static boolean isAmong(GenerateRule rule, List<GenerateRule> rules) {
    return rules.stream().anyMatch(it -> it.rule().name().text().equals(rule.rule().name().text()));
  }

  private static List<GenerateRule> generateRules(Field policy) {
    List<GenerateRule> rules = new ArrayList<>();
    for (Field source : policy.get("spec").get("rules").elements()) {
      RuleSpec rule = RuleSpec.read(source);
      JsonNode trigger =
          Json.shallowCopy(source.json()).retain("match", "exclude", "preconditions");
      rule.generation()
          .ifPresent(
              it ->
                  rules.add(
                      new GenerateRule(
                          rule,
                          it.entries().stream().map(GenerateEdits::target).toList(),
                          trigger)));
    }
    return rules;
  }

  private static List<JsonNode> target(GenerationSpec.Entry entry) {
    JsonNode source =
        entry.content() instanceof GenerationSpec.Clone clone
            ? clone.source().json()
            : entry.content() instanceof GenerationSpec.CloneList list
                ? list.source().json()
                : Json.object();
    return List.of(
        entry.apiVersion().json(),
        entry.kind().json(),
        entry.namespace().json(),
        entry.name().json(),
        source);
  }
}
